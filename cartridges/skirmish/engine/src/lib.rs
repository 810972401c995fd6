//! Skirmish, a small real-time strategy game. `../rules.md` has the rules.

mod board;
mod board_check;
mod building;
mod combat;
mod command;
mod creeps;
mod encoding;
mod ending;
mod forward_model;
mod frame;
mod gathering;
mod geometry;
mod ids;
mod intent;
#[rustfmt::skip]
mod numbers;
mod obey;
mod observe;
mod path;
mod plane;
mod scenario;
mod sight;
mod soundness;
mod start;
mod stats;
mod turn;
mod unit;
mod walking;
mod world;

use leitai_kit::{
    BoardLimits, Context, Error, Game, Limits, Random, Result, Standing, Value, json,
};
use serde::Serialize;

use crate::board::Board;
use crate::command::Action;
use crate::frame::{Frame, Memory};
use crate::observe::View;
use crate::turn::Delta;
use crate::world::{Options, World};

leitai_kit::export!(World, forward_model, encoding);

impl Game for World {
    const NAME: &'static str = "tb.skirmish";
    const LIMITS: Limits = Limits {
        max_turns: 9000,
        turn_ms: 180,
        tick_ms: Some(200),
        time_bank_ms: Some(10_000),
        strikes: Some(0),
        boards: BoardLimits { players: [2, 4], sides: Some([64, 128]), cells_max: Some(16_384) },
    };

    type Board = Board;
    type SeatOptions = Options;
    type Action = Action;
    type Delta = Delta;
    type Memory = Memory;

    fn worldgen(board: &Board, options: &[Options], random: Random) -> Result<Self> {
        World::new(board, options, random)
    }

    fn asks(&self, _: Context<Self>, seat: usize) -> bool {
        self.seats[seat].out.is_none()
    }

    fn observe(&self, at: Context<Self>, seat: usize) -> impl Serialize {
        View::new(self, at.board, seat as u8, at.turn == 0)
    }

    fn step(&mut self, at: Context<Self>, actions: Vec<Action>) -> Delta {
        turn::play(self, at.board, at.turn, command::unwrap(actions)).0
    }

    fn finish(&self, at: Context<Self>) -> Standing {
        ending::standing(self, at.turn >= at.max_turns)
    }

    fn replay(&mut self, at: Context<Self>, memory: &mut Memory, delta: Delta) -> Result<()> {
        let counts = |delta: &Delta| delta.orders.iter().map(Vec::len).collect::<Vec<_>>();
        let recorded = counts(&delta);
        if recorded.len() == self.seats.len() {
            memory.explore(self);
            let actions = delta.orders.into_iter().map(|all| all.into_iter().map(Some).collect());
            let (obeyed, events) = turn::play(self, at.board, at.turn, actions.collect());
            memory.events = events;
            if counts(&obeyed) == recorded {
                return Ok(());
            }
        }
        let message = format!("Tick {}'s orders are not this match's. Send its own.", at.turn);
        Err(Error::input("REPLAY_CORRUPT", message))
    }

    fn frame(&self, at: Context<Self>, memory: &Memory) -> impl Serialize {
        Frame::new(self, at.board, at.turn, memory)
    }

    fn describe() -> Value {
        json!({
            "orders": {
                "actor": "unit", "owned": "units", "id": "id", "refusals": "errors",
                "per_tick": 32, "apm": 3000,
            },
            "budgets": {"adapter_ops_max": 1_000_000},
            "action_schema": {
                "description": "A list of orders. api.json has the fields of each command.",
                "type": "array",
                "items": {"type": "object", "required": ["do", "unit"]},
            },
            "seat_options_schema": {
                "type": "object",
                "additionalProperties": false,
                "properties": {
                    "race": {"enum": ["human", "orc", "random"], "default": "human"},
                    "handicap": {"type": "integer", "minimum": 10, "maximum": 200, "default": 100},
                },
            },
        })
    }

    fn is_sound(&self, at: Context<Self>, memory: Option<&Memory>) -> bool {
        soundness::is_sound(self, at.board) && memory.is_none_or(Memory::is_sound)
    }
}
