//! Works out which choices are open to each unit, and writes `action_mask`.

use super::budget::Budget;
use super::choices::*;
use super::orders::{spell_target, to_mend, trees_in_sight};
use super::sighting::{MAX_UNITS, Sighting};
use crate::board::Board;
use crate::numbers::MAX_QUEUE;
use crate::stats::Role;
use crate::unit::{Order, Unit};
use crate::world::World;

/// A bit for each choice.
type Offers = u128;

#[derive(Default)]
pub struct Mask {
    /// For each row that has a unit, its choices besides `keep`, which every row has.
    rows: Vec<Offers>,
    pub budget: Budget,
}

impl Mask {
    pub fn allows(&self, row: usize, choice: usize) -> bool {
        self.rows[row] >> choice & 1 == 1
    }

    pub fn write(&mut self, world: &World, board: &Board, seen: &Sighting, out: &mut [u8]) {
        out[KEEP * MAX_UNITS..][..MAX_UNITS].fill(1);
        self.budget = Budget::new(world, seen);
        let menu = Menu { board, seen, budget: self.budget, jobs: jobs(world, seen) };
        let units = seen.own(world).count();
        self.rows.resize(units.max(self.rows.len()), 0);
        let offers = seen.own(world).map(|unit| menu.offers(unit)).chain(std::iter::repeat(0));
        for (row, (old, new)) in self.rows.iter_mut().zip(offers).enumerate() {
            let mut changed = std::mem::replace(old, new) ^ new;
            while changed != 0 {
                out[changed.trailing_zeros() as usize * MAX_UNITS + row] ^= 1;
                changed &= changed - 1;
            }
        }
        self.rows.truncate(units);
    }
}

/// What the choices of one view depend on.
struct Menu<'a> {
    board: &'a Board,
    seen: &'a Sighting,
    budget: Budget,
    /// The choices that every worker has.
    jobs: Offers,
}

impl Menu<'_> {
    fn offers(&self, unit: &Unit) -> Offers {
        if unit.unfinished {
            return 1 << CANCEL;
        }
        let mut offers = offer(CANCEL, !unit.queue.is_empty())
            | offer(STOP, !matches!(unit.order, Order::Idle { .. }));
        if !unit.kind.is_building() {
            offers |= self.walks(unit);
        }
        if unit.kind.is(Role::Worker) {
            offers |= self.jobs;
        }
        if unit.stats().damage > 0 {
            offers |= self.attacks(unit);
        }
        if unit.queue.len() < MAX_QUEUE as usize {
            for &kind in unit.stats().makes {
                offers |= offer(buying(kind), self.budget.allows(kind));
            }
        }
        offers | self.spells(unit)
    }

    fn walks(&self, unit: &Unit) -> Offers {
        let steps = self.seen.perspective.steps.iter();
        let ways = bits(steps.map(|&step| self.board.contains(unit.at + step)));
        let starts = first(self.board.starts.len());
        1 << HOLD | 1 << MOVE_HOME | ways << MOVE | ways << ADVANCE | starts << ADVANCE_START
    }

    fn attacks(&self, unit: &Unit) -> Offers {
        let (targets, range) = (self.seen.targets(), unit.stats().range);
        let rows = match unit.kind.is_building() {
            true => bits(targets.iter().map(|foe| foe.is_within(range, unit.at))),
            false => first(targets.len()),
        };
        rows << ATTACK
    }

    fn spells(&self, unit: &Unit) -> Offers {
        let spells = unit.stats().spells.iter().zip(unit.spell_cooldowns);
        let castable = spells.map(|(&spell, cooldown)| {
            let is_ready = cooldown == 0 && unit.mana >= spell.stats().mana;
            is_ready && spell_target(self.seen, unit, spell).is_some()
        });
        bits(castable) << CAST
    }
}

fn jobs(world: &World, seen: &Sighting) -> Offers {
    bits(seen.mine_rows().map(|mine| mine.may_have_gold())) << GATHER
        | offer(CHOP, trees_in_sight(world, seen).next().is_some())
        | offer(REPAIR, to_mend(world, seen).next().is_some())
}

fn offer(choice: usize, is_open: bool) -> Offers {
    Offers::from(is_open) << choice
}

/// A bit for each of a group's choices, of which there are 32 at most.
fn bits(are_open: impl Iterator<Item = bool>) -> Offers {
    are_open.zip(0..).fold(0, |bits, (is_open, bit)| bits | u32::from(is_open) << bit).into()
}

fn first(count: usize) -> Offers {
    ((1u64 << count) - 1).into()
}
