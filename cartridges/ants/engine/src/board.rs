//! A validated Ants board.

use leitai_kit::Result;
use serde::{Deserialize, Serialize};

use crate::board_file;
use crate::grid::{Cell, Grid};
use crate::plane::Plane;

pub const MAX_SEATS: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Board {
    pub id: String,
    pub seats: usize,
    pub grid: Grid,
    pub shift: Shift,
    pub water: Plane,
    /// Hill `i` is seat `i % seats`'s.
    pub hills: Vec<Cell>,
    /// The food at turn 0.
    pub food: Vec<Cell>,
    pub food_target: u32,
    pub food_respawn: bool,
}

/// The move that takes each seat's part of the board to the next seat's.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shift {
    pub dr: i32,
    pub dc: i32,
}

impl Board {
    pub fn shifted(&self, cell: Cell) -> Cell {
        self.grid.moved(cell, self.grid.offset(self.shift.dr, self.shift.dc))
    }

    /// `cell`, and the cell that matches it for each other seat.
    pub fn orbit(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| Some(self.shifted(cell))).take(self.seats)
    }

    pub fn hill_owner(&self, hill: usize) -> u8 {
        (hill % self.seats) as u8
    }

    pub fn is_water(&self, cell: Cell) -> bool {
        self.water.contains(self.grid.index(cell))
    }

    pub fn plane_of(&self, cells: &[Cell]) -> Plane {
        Plane::of(self.grid, cells.iter().map(|&cell| self.grid.index(cell)))
    }
}

impl leitai_kit::Board for Board {
    fn read(file: &str) -> Result<Self> {
        board_file::read(file)
    }

    fn file(&self) -> impl Serialize {
        board_file::write(self)
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn seats(&self) -> usize {
        self.seats
    }

    fn is_sound(&self) -> bool {
        self.grid.is_legal()
            && (2..=MAX_SEATS).contains(&self.seats)
            && self.water.fits(self.grid)
            && self.hills.iter().all(|&hill| self.grid.contains(hill))
    }
}
