//! Writes a seat's arrays and decodes its choices, for the learning environments.
//!
//! It must agree exactly with `leitai_skirmish.encoding`, so it reads only what views show.

mod budget;
mod choices;
mod map;
mod mask;
mod orders;
mod perspective;
mod sighting;
mod sites;
mod tables;
mod tally;

use leitai_kit::encoding::{Array, Arrays, Choices, Dtype, Tally};
use leitai_kit::{Context, Encoding};

use self::map::Map;
use self::mask::Mask;
use self::sighting::{MAX_MINES, MAX_TARGETS, MAX_UNITS, Sighting};
use self::tables::Tables;
use crate::board::Board;
use crate::command::{self, Action};
use crate::turn;
use crate::world::World;

/// What a seat remembers, and what its arrays hold, so that only what changes is written.
pub struct SeatMemory {
    seen: Sighting,
    tables: Tables,
    map: Map,
    mask: Mask,
}

impl Encoding for World {
    const EVENTS: &'static [&'static str] = tally::EVENTS;
    const COUNTS: &'static [&'static str] = tally::COUNTS;

    type SeatMemory = SeatMemory;

    fn arrays(_: &Board) -> Vec<Array> {
        let floats = |name, shape: &[usize]| Array::new(name, Dtype::Float32, shape);
        vec![
            floats("status", &[tables::STATUS_COLUMNS]),
            floats("units", &[MAX_UNITS, tables::UNIT_COLUMNS]),
            floats("targets", &[MAX_TARGETS, tables::TARGET_COLUMNS]),
            floats("mines", &[MAX_MINES, tables::MINE_COLUMNS]),
            floats("map", &[map::PLANES, map::SIDE, map::SIDE]),
            Array::new("action_mask", Dtype::Int8, &[choices::COUNT, MAX_UNITS]),
        ]
    }

    fn seat_memory(&self, at: Context<Self>, seat: usize) -> SeatMemory {
        let (tables, map, mask) = Default::default();
        SeatMemory { seen: Sighting::new(at.board, seat as u8), tables, map, mask }
    }

    fn encode(&self, at: Context<Self>, _: usize, memory: &mut SeatMemory, out: Arrays) {
        let [status, units, targets, mines, map, mask] = out.split();
        memory.seen.observe(self);
        let seen = &memory.seen;
        memory.tables.write(self, seen, [status, units, targets, mines]);
        memory.map.write(self, seen, map);
        memory.mask.write(self, at.board, seen, mask);
    }

    fn decode(
        &self,
        at: Context<Self>,
        _: usize,
        memory: &SeatMemory,
        choices: &mut Choices,
    ) -> Action {
        orders::decode(self, at.board, &memory.seen, &memory.mask, choices)
    }

    fn limit_orders(action: &mut Action, most: usize) -> usize {
        action.truncate(most);
        action.len()
    }

    fn step_counting(&mut self, at: Context<Self>, actions: Vec<Action>, events: Tally) {
        let (_, happened) = turn::play(self, at.board, at.turn, command::unwrap(actions));
        tally::add_events(&happened, events);
    }

    fn count(&self, _: Context<Self>, counts: Tally) {
        tally::add_counts(self, counts);
    }
}
