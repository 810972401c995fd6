//! Ants, the game of the 2011 AI Challenge. `../rules.md` has the rules.

/// Returns the caller's error, with a code and a formatted message.
macro_rules! refuse {
    ($code:expr, $($message:tt)+) => {
        return Err(leitai_kit::Error::input($code, format!($($message)+)))
    };
}

mod battle;
mod board;
mod board_check;
mod board_file;
mod encoding;
mod ending;
mod fill;
mod food;
mod forward_model;
mod frame;
mod grid;
mod knowledge;
mod moves;
mod notation;
mod observe;
mod plane;
mod symmetry;
#[cfg(test)]
mod tests;
mod turn;
mod world;

use leitai_kit::{
    BoardLimits, Context, Game, Limits, NoOptions, Random, Result, Standing, Value, json, ranks_by,
};
use serde::Serialize;

use crate::board::Board;
use crate::frame::{Frame, Memory};
use crate::moves::{Action, Moves};
use crate::observe::View;
use crate::world::World;

leitai_kit::export!(World, forward_model, encoding);

impl Game for World {
    const NAME: &'static str = "tb.ants";
    const LIMITS: Limits = Limits::new(
        1000,
        1000,
        BoardLimits { players: [2, 8], sides: Some([24, 124]), cells_max: Some(14_880) },
    );

    type Board = Board;
    type SeatOptions = NoOptions;
    type Action = Action;
    type Delta = Moves;
    type Memory = Memory;

    fn worldgen(board: &Board, _: &[NoOptions], random: Random) -> Result<Self> {
        Ok(World::new(board, random))
    }

    fn observe(&self, at: Context<Self>, seat: usize) -> impl Serialize {
        View::new(self, at.board, seat as u8)
    }

    fn step(&mut self, at: Context<Self>, actions: Vec<Action>) -> Moves {
        let moves = Moves::from_actions(self, &actions);
        turn::play(self, at.board, at.turn + 1, &moves);
        moves
    }

    fn finish(&self, _: Context<Self>) -> Standing {
        let scores: Vec<_> = self.colonies.iter().map(|colony| colony.score.into()).collect();
        Standing { ranks: ranks_by(&scores), scores, reason: self.ending.map(|end| end.reason()) }
    }

    fn replay(&mut self, at: Context<Self>, memory: &mut Memory, moves: Moves) -> Result<()> {
        moves.check(self, at.turn)?;
        memory.explore(self, at.board);
        memory.events = turn::play(self, at.board, at.turn + 1, &moves);
        Ok(())
    }

    fn frame(&self, at: Context<Self>, memory: &Memory) -> impl Serialize {
        Frame::new(self, at.board, at.turn, memory)
    }

    fn describe() -> Value {
        json!({
            "budgets": {"adapter_ops_max": 1_000_000},
            "action_schema": {
                "description": "A move for each ant of `mine`, in its order.",
                "type": "array",
                "items": {"enum": moves::LETTERS},
            },
        })
    }

    fn is_sound(&self, at: Context<Self>, memory: Option<&Memory>) -> bool {
        self.fits(at.board) && memory.is_none_or(|memory| memory.fits(at.board))
    }
}
