//! Builds the view that one seat is sent.

use serde::Serialize;

use crate::board::Board;
use crate::grid::{Cell, Grid};
use crate::plane::{Plane, Runs};
use crate::world::World;

const SIGHT_RADIUS2: usize = 77;
const REACH: usize = SIGHT_RADIUS2.isqrt();
/// How far an ant sees to each side, in each row from `REACH` above it to `REACH` below.
const HALF_WIDTHS: [usize; 2 * REACH + 1] = {
    let mut widths = [0; 2 * REACH + 1];
    let mut row = 0;
    while row < widths.len() {
        widths[row] = (SIGHT_RADIUS2 - row.abs_diff(REACH).pow(2)).isqrt();
        row += 1;
    }
    widths
};

#[derive(Serialize)]
pub struct View {
    size: [usize; 2],
    mine: Vec<Cell>,
    ids: Vec<u32>,
    foes: Vec<Owned>,
    food: Vec<Cell>,
    hills: Vec<Owned>,
    water: Encoded,
    vis: Encoded,
}

/// Row, column, and the owner's seat counted on from the viewer's.
type Owned = [u8; 3];

#[derive(Serialize)]
struct Encoded {
    rle: Runs,
}

impl View {
    pub fn new(world: &World, board: &Board, seat: u8) -> Self {
        let (grid, seats) = (board.grid, board.seats as u8);
        let sight = sight(world, grid, seat);
        let if_seen = |cell: Cell, owner: u8| {
            let seen = sight.contains(grid.index(cell));
            seen.then(|| [cell.0, cell.1, (owner + seats - seat) % seats])
        };
        let foes = world.ants.iter().filter(|ant| ant.seat != seat);
        let mut hills: Vec<_> = world
            .standing_hills(board)
            .filter_map(|(_, cell, owner)| if_seen(cell, owner))
            .collect();
        hills.sort_unstable();
        let mut known_water = world.colonies[usize::from(seat)].known_water.clone();
        known_water.insert_common(&board.water, &sight);
        Self {
            size: [grid.rows, grid.cols],
            mine: world.ants_of(seat).map(|ant| ant.cell).collect(),
            ids: world.ants_of(seat).map(|ant| ant.view_id).collect(),
            foes: foes.filter_map(|ant| if_seen(ant.cell, ant.seat)).collect(),
            food: world.food.and(&sight).indexes().map(|index| grid.cell(index)).collect(),
            hills,
            water: Encoded { rle: Runs(known_water) },
            vis: Encoded { rle: Runs(sight) },
        }
    }
}

/// The cells that `seat`'s ants see now.
pub fn sight(world: &World, grid: Grid, seat: u8) -> Plane {
    sight_from(grid, world.ants_of(seat).map(|ant| ant.cell))
}

pub fn sight_from(grid: Grid, ants: impl Iterator<Item = Cell>) -> Plane {
    let Grid { rows, cols } = grid;
    // Each row's span, as columns right of the ant to its start, and a length.
    let spans = HALF_WIDTHS.map(|half| match 2 * half + 1 {
        length if length < cols => (cols - half, length),
        _ => (0, cols),
    });
    let mut seen = Plane::empty(grid);
    for ant in ants {
        let mut row = (usize::from(ant.0) + REACH * rows - REACH) % rows;
        for (right, length) in spans {
            let unwrapped = usize::from(ant.1) + right;
            let col = if unwrapped < cols { unwrapped } else { unwrapped - cols };
            let before_edge = length.min(cols - col);
            seen.insert_span(row * cols + col, before_edge);
            if before_edge < length {
                seen.insert_span(row * cols, length - before_edge);
            }
            row = if row + 1 < rows { row + 1 } else { 0 };
        }
    }
    seen
}

/// Has each seat note the water in sight, before its ants move on.
pub fn remember_water(world: &mut World, board: &Board) {
    for seat in 0..board.seats as u8 {
        if world.colonies[usize::from(seat)].known_water == board.water {
            continue;
        }
        let sight = sight(world, board.grid, seat);
        world.colonies[usize::from(seat)].known_water.insert_common(&board.water, &sight);
    }
}
