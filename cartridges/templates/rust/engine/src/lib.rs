//! Two miners hunt for coins in the dark. `../rules.md` has the rules.

mod board;
mod forward_model;
#[cfg(test)]
mod tests;

use leitai_kit::{
    BoardLimits, Context, Game, Limits, NoOptions, Random, Result, Standing, Value, json, ranks_by,
};
use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell};

leitai_kit::export!(Mine, forward_model);

const SIGHT: i32 = 2;

/// One match. It is packed between calls, so keep it small.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mine {
    miners: [Cell; 2],
    scores: [i64; 2],
    coins: Vec<Cell>,
}

/// A bot's action. Any other JSON becomes the default.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Move {
    N,
    E,
    S,
    W,
    #[default]
    #[serde(rename = "-")]
    Stay,
}

/// What a replay keeps of one turn.
#[derive(Serialize, Deserialize)]
pub struct Delta {
    moves: [Move; 2],
}

fn is_in_sight(from: Cell, (row, col): Cell) -> bool {
    (row - from.0).abs() <= SIGHT && (col - from.1).abs() <= SIGHT
}

impl Mine {
    fn sees(&self, seat: usize, cell: Cell) -> bool {
        is_in_sight(self.miners[seat], cell)
    }

    /// Both move before either takes a coin, so that neither seat comes first.
    fn play(&mut self, board: &Board, moves: [Move; 2]) {
        for (miner, way) in self.miners.iter_mut().zip(moves) {
            let (row, col) = *miner;
            let to = match way {
                Move::N => (row - 1, col),
                Move::E => (row, col + 1),
                Move::S => (row + 1, col),
                Move::W => (row, col - 1),
                Move::Stay => (row, col),
            };
            if board.is_floor(to) {
                *miner = to;
            }
        }
        for (score, miner) in self.scores.iter_mut().zip(self.miners) {
            if self.coins.contains(&miner) && self.miners[0] != self.miners[1] {
                *score += 1;
            }
        }
        self.coins.retain(|coin| !self.miners.contains(coin));
    }
}

impl Game for Mine {
    const NAME: &'static str = "local.mygame";
    const LIMITS: Limits = Limits::new(
        200,
        1000,
        BoardLimits { players: [2, 2], sides: Some([9, 15]), cells_max: None },
    );

    type Board = Board;
    type SeatOptions = NoOptions;
    type Action = Move;
    type Delta = Delta;
    type Memory = ();

    fn worldgen(board: &Board, _: &[NoOptions], mut random: Random) -> Result<Self> {
        let is_free = |&cell: &Cell| board.is_floor(cell) && cell < board.opposite(cell);
        let mut free: Vec<Cell> = board.cells().skip(1).filter(is_free).collect();
        let mut coins = Vec::new();
        for _ in 0..board.pairs.min(free.len()) {
            let cell = free.swap_remove(random.below(free.len()));
            coins.extend([cell, board.opposite(cell)]);
        }
        // In the order in which they were drawn, they would tell a bot something of the seed.
        coins.sort();
        Ok(Self { miners: [(0, 0), board.opposite((0, 0))], scores: [0, 0], coins })
    }

    fn observe(&self, at: Context<Self>, seat: usize) -> impl Serialize {
        let in_sight = |cell: &Cell| self.sees(seat, *cell);
        let walls = at.board.cells().filter(|&cell| !at.board.is_floor(cell));
        json!({
            "size": [at.board.rows, at.board.cols],
            "at": self.miners[seat],
            "score": self.scores[seat],
            "rival": Some(self.miners[1 - seat]).filter(in_sight),
            "coins": self.coins.iter().copied().filter(in_sight).collect::<Vec<_>>(),
            "walls": walls.filter(in_sight).collect::<Vec<_>>(),
            "legal": [Move::N, Move::E, Move::S, Move::W, Move::Stay],
        })
    }

    fn step(&mut self, at: Context<Self>, actions: Vec<Move>) -> Delta {
        let moves = [actions[0], actions[1]];
        self.play(at.board, moves);
        Delta { moves }
    }

    fn finish(&self, _: Context<Self>) -> Standing {
        let reason = self.coins.is_empty().then_some("no_coins_left");
        Standing { ranks: ranks_by(&self.scores), scores: self.scores.to_vec(), reason }
    }

    fn replay(&mut self, at: Context<Self>, _: &mut (), delta: Delta) -> Result<()> {
        self.play(at.board, delta.moves);
        Ok(())
    }

    fn frame(&self, _: Context<Self>, _: &()) -> impl Serialize {
        json!({"miners": self.miners, "scores": self.scores, "coins": self.coins, "sight": SIGHT})
    }

    fn describe() -> Value {
        json!({"action_schema": {"enum": ["N", "E", "S", "W", "-"]}, "legal_moves": true})
    }
}
