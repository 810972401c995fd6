//! What a viewer draws for one turn. `../frames.md` has the format.

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::grid::Cell;
use crate::observe::sight;
use crate::plane::{Plane, Runs};
use crate::turn::{Cause, Events};
use crate::world::{Ant, World};

/// What a replay keeps beside the world.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    /// The cells that each seat saw on earlier turns. At turn 0 the list is empty.
    explored: Vec<Plane>,
    /// Those of the last turn played.
    pub events: Events,
}

impl Memory {
    /// Notes what each seat sees, before its ants move on.
    pub fn explore(&mut self, world: &World, board: &Board) {
        self.explored.resize(board.seats, Plane::empty(board.grid));
        for (explored, seat) in self.explored.iter_mut().zip(0..) {
            *explored = explored.or(&sight(world, board.grid, seat));
        }
    }

    pub fn fits(&self, board: &Board) -> bool {
        self.explored.iter().all(|explored| explored.fits(board.grid))
    }
}

#[derive(Serialize)]
pub struct Frame {
    turn: u32,
    size: [usize; 2],
    seats: Vec<Seat>,
    food: Vec<Cell>,
    hills: Vec<[u8; 3]>,
    deaths: Vec<Death>,
    razes: Vec<Raze>,
    gathered: Vec<(u8, u8, Option<u8>)>,
}

#[derive(Serialize)]
struct Seat {
    score: i32,
    hive: u32,
    /// Row, column and id.
    ants: Vec<(u8, u8, u32)>,
    vis: Runs,
    discovered: Runs,
    explored: Runs,
}

#[derive(Serialize)]
struct Name {
    id: u32,
    seat: u8,
}

#[derive(Serialize)]
struct Death {
    ant: Name,
    at: Cell,
    cause: Cause,
    by: Vec<Name>,
}

#[derive(Serialize)]
struct Raze {
    owner: u8,
    at: Cell,
    by: Name,
}

impl Frame {
    pub fn new(world: &World, board: &Board, turn: u32, memory: &Memory) -> Self {
        let (grid, events) = (board.grid, &memory.events);
        let nothing = Plane::empty(grid);
        let name = |ant: &Ant| Name { id: ant.id, seat: ant.seat };
        let seats = world.colonies.iter().zip(0..).map(|(colony, seat)| {
            let before = memory.explored.get(usize::from(seat)).unwrap_or(&nothing);
            let sight = sight(world, grid, seat);
            Seat {
                score: colony.score,
                hive: colony.hive,
                ants: world.ants_of(seat).map(|ant| (ant.cell.0, ant.cell.1, ant.id)).collect(),
                discovered: Runs(sight.without(before)),
                explored: Runs(sight.or(before)),
                vis: Runs(sight),
            }
        });
        let hills = world.standing_hills(board).map(|(_, Cell(row, col), owner)| [row, col, owner]);
        let deaths = events.deaths.iter().map(|death| Death {
            ant: name(&death.ant),
            at: death.ant.cell,
            cause: death.cause,
            by: death.killers.iter().map(name).collect(),
        });
        let razes = (events.razes.iter()).map(|raze| Raze {
            owner: raze.owner,
            at: raze.by.cell,
            by: name(&raze.by),
        });
        Self {
            turn,
            size: [grid.rows, grid.cols],
            seats: seats.collect(),
            food: world.food.indexes().map(|index| grid.cell(index)).collect(),
            hills: hills.collect(),
            deaths: deaths.collect(),
            razes: razes.collect(),
            gathered: events.gathered.iter().map(|&(Cell(r, c), seat)| (r, c, seat)).collect(),
        }
    }
}
