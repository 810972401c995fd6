//! Writes a seat's planes and mask for the learning environments, as `leitai_ants.encoding` does.

use leitai_kit::encoding::{Array, Arrays, Choices, Dtype, Tally};
use leitai_kit::{Context, Encoding, Lenient};

use crate::board::Board;
use crate::moves::{Action, LETTERS, Moves};
use crate::observe::sight;
use crate::turn;
use crate::world::World;

const MINE: usize = 0;
const FOES: usize = 1;
const FOOD: usize = 2;
const MY_HILLS: usize = 3;
const ENEMY_HILLS: usize = 4;
const WATER: usize = 5;
const VISIBLE: usize = 6;
const PLANES: usize = 7;
const STAY: usize = LETTERS.len() - 1;

enum Event {
    Food,
    Kills,
    Deaths,
    Razes,
    HillsLost,
}

enum Count {
    Ants,
    Hive,
    Hills,
}

impl Encoding for World {
    const EVENTS: &'static [&'static str] = &["food", "kills", "deaths", "razes", "hills_lost"];
    const COUNTS: &'static [&'static str] = &["ants", "hive", "hills"];

    type SeatMemory = ();

    fn arrays(board: &Board) -> Vec<Array> {
        let planes =
            |name, count| Array::new(name, Dtype::Int8, &[count, board.grid.rows, board.grid.cols]);
        vec![planes("observation", PLANES), planes("action_mask", LETTERS.len())]
    }

    fn seat_memory(&self, _: Context<Self>, _: usize) {}

    fn encode(&self, at: Context<Self>, seat: usize, _: &mut (), out: Arrays) {
        let (board, grid, area) = (at.board, at.board.grid, at.board.grid.area());
        let (seat, [planes, mask]) = (seat as u8, out.split());
        let sight = sight(self, grid, seat);
        let mut water = self.colonies[usize::from(seat)].known_water.clone();
        water.insert_common(&board.water, &sight);
        planes[..WATER * area].fill(0);
        water.write_bytes(&mut planes[WATER * area..][..area]);
        sight.write_bytes(&mut planes[VISIBLE * area..]);
        for index in self.food.and(&sight).indexes() {
            planes[FOOD * area + index] = 1;
        }
        let ants = self.ants.iter().map(|ant| (ant.cell, ant.seat, [FOES, MINE]));
        let hills =
            self.standing_hills(board).map(|hill| (hill.1, hill.2, [ENEMY_HILLS, MY_HILLS]));
        for (cell, owner, by_owner) in ants.chain(hills) {
            let index = grid.index(cell);
            planes[by_owner[usize::from(owner == seat)] * area + index] =
                sight.contains(index).into();
        }

        mask[..STAY * area].fill(0);
        mask[STAY * area..].fill(1);
        let steps = grid.steps();
        for ant in self.ants_of(seat) {
            for (way, &step) in steps.iter().enumerate() {
                let ahead = grid.index(grid.moved(ant.cell, step));
                let is_blocked = board.water.contains(ahead) || self.food.contains(ahead);
                mask[way * area + grid.index(ant.cell)] = (!is_blocked).into();
            }
        }
    }

    fn decode(&self, at: Context<Self>, seat: usize, _: &(), choices: &mut Choices) -> Action {
        let places = self.ants_of(seat as u8).map(|ant| at.board.grid.index(ant.cell));
        places.map(|place| Lenient(Some(LETTERS[choices.at(place)]))).collect()
    }

    fn step_counting(&mut self, at: Context<Self>, actions: Vec<Action>, mut events: Tally) {
        let moves = Moves::from_actions(self, &actions);
        let happened = turn::play(self, at.board, at.turn + 1, &moves);
        for seat in happened.gathered.iter().filter_map(|&(_, taker)| taker) {
            events.add(seat, Event::Food as usize, 1);
        }
        for death in &happened.deaths {
            events.add(death.ant.seat, Event::Deaths as usize, 1);
            let is_killer = |&seat: &u8| death.killers.iter().any(|ant| ant.seat == seat);
            let rivals = (0..at.board.seats as u8).filter(|&seat| seat != death.ant.seat);
            rivals.filter(is_killer).for_each(|seat| events.add(seat, Event::Kills as usize, 1));
        }
        for raze in &happened.razes {
            events.add(raze.by.seat, Event::Razes as usize, 1);
            events.add(raze.owner, Event::HillsLost as usize, 1);
        }
    }

    fn count(&self, at: Context<Self>, mut counts: Tally) {
        self.ants.iter().for_each(|ant| counts.add(ant.seat, Count::Ants as usize, 1));
        for (seat, colony) in self.colonies.iter().enumerate() {
            counts.add(seat, Count::Hive as usize, colony.hive);
        }
        for (_, _, owner) in self.standing_hills(at.board) {
            counts.add(owner, Count::Hills as usize, 1);
        }
    }
}
