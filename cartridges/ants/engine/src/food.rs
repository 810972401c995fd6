//! Gathers food, and spawns more from the hidden supply.

use leitai_kit::Random;
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::grid::{Cell, Grid};
use crate::plane::Plane;
use crate::world::{MAX_COUNT, World};

const GATHER_RADIUS2: i32 = 1;

/// Food comes as whole orbits, one cell a seat, so where and when it is due favours nobody.
#[derive(Serialize, Deserialize)]
pub struct Supply {
    random: Random,
    /// So many orbits fall due, evenly spread, in every `period` turns.
    orbits: u32,
    period: u32,
    /// The first cell of each orbit that this round has yet to use. Drawing from it at random
    /// is a shuffle whose order need not be stored.
    unused: Plane,
    /// Cells that were occupied when food fell due, and how much each is owed.
    waiting: Vec<(Cell, u32)>,
}

impl Supply {
    pub fn new(board: &Board, mut random: Random) -> Self {
        let (orbits, period) = (random.between(5, 11), random.between(19, 37));
        Self { random, orbits, period, unused: Plane::empty(board.grid), waiting: Vec::new() }
    }

    pub fn fits(&self, grid: Grid) -> bool {
        self.orbits < self.period
            && self.unused.fits(grid)
            && self
                .waiting
                .iter()
                .all(|&(cell, owed)| grid.contains(cell) && (1..MAX_COUNT).contains(&owed))
    }

    /// There are fewer orbits than turns in a period, so a turn brings one at most.
    fn is_due(&self, turn: u32) -> bool {
        let due_by = |turn: u32| u64::from(turn) * u64::from(self.orbits) / u64::from(self.period);
        due_by(turn) > due_by(turn - 1)
    }

    /// A cell of the next orbit, unless all the land is hills.
    fn draw(&mut self, board: &Board) -> Option<Cell> {
        if self.unused.count() == 0 {
            self.unused = orbits_of_land(board);
        }
        let place = self.random.below(self.unused.count().max(1));
        let index = self.unused.indexes().nth(place)?;
        self.unused.remove(index);
        Some(board.grid.cell(index))
    }
}

fn orbits_of_land(board: &Board) -> Plane {
    let grid = board.grid;
    let mut covered = board.water.or(&board.plane_of(&board.hills));
    let mut firsts = Plane::empty(grid);
    for index in 0..grid.area() {
        if !covered.contains(index) {
            firsts.insert(index);
            board.orbit(grid.cell(index)).for_each(|cell| covered.insert(grid.index(cell)));
        }
    }
    firsts
}

/// Takes each food that ants are next to, and says whose hive it went to, if anyone's.
pub fn gather(world: &mut World, board: &Board) -> Vec<(Cell, Option<u8>)> {
    let (grid, range) = (board.grid, board.grid.disc(GATHER_RADIUS2));
    let around = |cell| range.iter().map(move |&offset| grid.moved(cell, offset));
    let mut gathered = Vec::new();
    for ant in &world.ants {
        for food in around(ant.cell) {
            if !world.food.contains(grid.index(food)) {
                continue;
            }
            world.food.remove(grid.index(food));
            let mut claimants = around(food).filter_map(|cell| world.ant_at(cell));
            let taker = claimants.all(|other| other.seat == ant.seat).then_some(ant.seat);
            if let Some(seat) = taker {
                world.colonies[usize::from(seat)].hive += 1;
            }
            gathered.push((food, taker));
        }
    }
    gathered
}

/// Lays the food that is due by `turn`, wherever there is neither an ant nor food.
pub fn replenish(world: &mut World, board: &Board, turn: u32) {
    let Some(mut supply) = world.supply.take() else { return };
    if supply.is_due(turn)
        && let Some(first) = supply.draw(board)
    {
        for cell in board.orbit(first) {
            match supply.waiting.iter_mut().find(|(waits, _)| *waits == cell) {
                Some((_, owed)) => *owed += 1,
                None => supply.waiting.push((cell, 1)),
            }
        }
    }
    supply.waiting.retain_mut(|(cell, owed)| {
        let index = board.grid.index(*cell);
        if !world.food.contains(index) && world.ant_at(*cell).is_none() {
            world.food.insert(index);
            *owed -= 1;
        }
        *owed > 0
    });
    world.supply = Some(supply);
}
