//! Counts a seat's orders against its budgets for a tick and for a minute, as the referee does.

use std::collections::VecDeque;

use serde::Deserialize;

const MINUTE_MS: u64 = 60_000;

#[derive(Clone, Copy, Deserialize)]
pub struct Budget {
    per_tick: usize,
    apm: Option<usize>,
    step_ms: u64,
}

/// The orders that a seat has given in the last minute of game time.
#[derive(Default)]
pub struct Spent {
    /// When each lot leaves that minute, and its size.
    lots: VecDeque<(u64, usize)>,
    total: usize,
}

impl Spent {
    /// Tells `give` how many orders it may give on `turn`, and counts those that it says it gave.
    pub fn spend(&mut self, budget: Budget, turn: u32, give: impl FnOnce(usize) -> usize) {
        let Some(apm) = budget.apm else {
            give(budget.per_tick);
            return;
        };
        let now = u64::from(turn) * budget.step_ms;
        while let Some((_, size)) = self.lots.pop_front_if(|&mut (until, _)| until <= now) {
            self.total -= size;
        }
        let size = give(budget.per_tick.min(apm - self.total));
        self.lots.push_back((now + MINUTE_MS, size));
        self.total += size;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_come_back_to_the_budget_after_exactly_a_minute() {
        let budget = Budget { per_tick: 4, apm: Some(6), step_ms: 20_000 };
        let (mut spent, mut allowed) = (Spent::default(), Vec::new());
        for turn in 0..5 {
            spent.spend(budget, turn, |most| {
                allowed.push(most);
                most
            });
        }
        assert_eq!(allowed, [4, 2, 0, 4, 2]);
    }
}
