//! The state of one Ants match.

use leitai_kit::Random;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Start};
use crate::ending::{Ending, Stalemate};
use crate::food::Supply;
use crate::grid::Cell;
use crate::plane::Plane;

/// No match comes near this, and no sum of a few such counts overflows.
pub const MAX_COUNT: u32 = 1 << 28;

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    /// Every seat's, in row-major order.
    pub ants: Vec<Ant>,
    /// How many ants there have been, which is the next one's id.
    pub born: u32,
    pub colonies: Vec<Colony>,
    /// In the order of the board's.
    pub hills: Vec<Hill>,
    pub food: Plane,
    /// `None` on a board where food does not respawn.
    pub supply: Option<Supply>,
    pub stalemate: Stalemate,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ant {
    pub cell: Cell,
    pub seat: u8,
    /// For frames only. It would tell a seat how many ants it cannot see.
    pub id: u32,
    /// The id in its owner's view, which counts only that seat's ants.
    pub view_id: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Colony {
    pub score: i32,
    pub hive: u32,
    /// How many ants the seat has had, which is the next one's `view_id`.
    pub born: u32,
    /// The water seen on earlier turns. A view adds what is in sight now.
    pub known_water: Plane,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Hill {
    pub standing: bool,
    /// The last turn on which an ant of its owner's was on it.
    pub touched: u32,
}

impl World {
    pub fn new(board: &Board, random: Random) -> Self {
        let usual = Start::usual(&board.hills, board.seats);
        let start = board.scenario.as_ref().unwrap_or(&usual);
        let colony = |(&score, &hive)| Colony {
            score,
            hive,
            born: 0,
            known_water: Plane::empty(board.grid),
        };
        let mut world = Self {
            ants: Vec::new(),
            born: 0,
            colonies: start.scores.iter().zip(&start.hives).map(colony).collect(),
            hills: vec![Hill { standing: true, touched: 0 }; board.hills.len()],
            food: board.plane_of(&board.food),
            supply: board.food_respawn.then(|| Supply::new(board, random)),
            stalemate: Stalemate::default(),
            ending: None,
        };
        for &(cell, seat) in &start.ants {
            world.hatch(cell, seat);
        }
        world.sort_ants();
        world
    }

    /// Adds an ant. Call [`sort_ants`](Self::sort_ants) after the last.
    pub fn hatch(&mut self, cell: Cell, seat: u8) {
        let colony = &mut self.colonies[usize::from(seat)];
        self.ants.push(Ant { cell, seat, id: self.born, view_id: colony.born });
        colony.born += 1;
        self.born += 1;
    }

    pub fn sort_ants(&mut self) {
        self.ants.sort_by_key(|ant| u16::from_be_bytes([ant.cell.0, ant.cell.1]));
    }

    pub fn ant_at(&self, cell: Cell) -> Option<Ant> {
        self.ants.binary_search_by_key(&cell, |ant| ant.cell).ok().map(|found| self.ants[found])
    }

    pub fn ants_of(&self, seat: u8) -> impl Iterator<Item = &Ant> {
        self.ants.iter().filter(move |ant| ant.seat == seat)
    }

    /// The index, cell and owner of each hill that has not been razed.
    pub fn standing_hills(&self, board: &Board) -> impl Iterator<Item = (usize, Cell, u8)> {
        (0..self.hills.len())
            .filter(|&hill| self.hills[hill].standing)
            .map(|hill| (hill, board.hills[hill].0, board.hills[hill].1))
    }

    pub fn award_hill(&mut self, taker: u8, owner: u8) {
        self.colonies[usize::from(taker)].score += 2;
        self.colonies[usize::from(owner)].score -= 1;
    }

    /// Whether the rules can run on this state without leaving the board or overflowing.
    pub fn fits(&self, board: &Board) -> bool {
        let grid = board.grid;
        self.ants.iter().all(|ant| grid.contains(ant.cell) && usize::from(ant.seat) < board.seats)
            && self.ants.is_sorted_by(|ant, next| ant.cell < next.cell)
            && self.born < MAX_COUNT
            && self.colonies.len() == board.seats
            && self.colonies.iter().all(|colony| {
                colony.known_water.fits(grid)
                    && colony.hive.max(colony.born).max(colony.score.unsigned_abs()) < MAX_COUNT
            })
            && self.hills.len() == board.hills.len()
            && self.food.fits(grid)
            && self.supply.as_ref().is_none_or(|supply| supply.fits(grid))
    }
}
