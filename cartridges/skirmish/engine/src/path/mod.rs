//! Pathfinding around obstacles.

mod frontier;
mod search;
#[cfg(test)]
mod tests;

use self::search::{DIAGONAL, STRAIGHT, Search};
use crate::geometry::{Facing, Point, Square};
use crate::numbers::CELL;
use crate::plane::Plane;

/// Somewhere to get to: any point within `reach` of `square`.
#[derive(Clone, Copy)]
pub struct Goal {
    pub square: Square,
    pub reach: i32,
}

impl Goal {
    pub fn is_met(self, at: Point) -> bool {
        self.square.is_within(self.reach, at)
    }

    fn is_met_in(self, cell: Point) -> bool {
        self.is_met(cell) || (self.square.half == 0 && self.square.centre.cell_centre() == cell)
    }

    /// The cost from `cell` to the square over open ground.
    fn estimate(self, cell: Point) -> u32 {
        let gap = self.square.nearest_to(cell) - cell;
        let (x, y) = (gap.x.unsigned_abs(), gap.y.unsigned_abs());
        (STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)) / CELL as u32
    }

    /// If no cell of `open` meets it, the squared gap of the nearest. A search can stop there.
    fn least_gap2_if_barred(self, open: &Plane) -> Option<i32> {
        let middle = Square { centre: self.square.centre.cell_centre(), half: CELL / 2 };
        let mut least = i32::MAX;
        for cells in [1, 3, 7, 15] {
            for cell in middle.grown(cells).cells().filter(|&cell| open.has(cell)) {
                if self.is_met_in(cell) {
                    return None;
                }
                least = least.min(self.square.gap2(cell));
            }
            // No cell outside those has a smaller gap than this.
            let beyond = cells * CELL + CELL / 2 - self.square.half;
            if beyond > self.reach && least <= beyond * beyond {
                return Some(least);
            }
        }
        None
    }
}

pub struct Route {
    /// The corners to turn at, the next one last.
    pub corners: Vec<Point>,
    /// If not, it ends at the nearest cell that the search came to.
    pub arrives: bool,
    /// In cells, rounded down.
    pub length: i32,
}

/// A* over `open`, which looks at `most_cells` at most.
pub fn find(open: &Plane, facing: Facing, from: Point, goal: Goal, most_cells: usize) -> Route {
    let start = from.cell_centre();
    let mut search = Search::new(open, facing, start, goal);
    // Without this, a goal in a building or a lake would have the whole board searched.
    let least_gap2 = goal.least_gap2_if_barred(open);
    let (mut nearest, mut nearest_gap2, mut arrives) = (start, goal.square.gap2(start), false);
    for _ in 0..most_cells {
        let Some(cell) = search.pop() else { break };
        let gap2 = goal.square.gap2(cell);
        arrives = goal.is_met_in(cell);
        if arrives || gap2 < nearest_gap2 {
            (nearest, nearest_gap2) = (cell, gap2);
        }
        if arrives || least_gap2.is_some_and(|least| nearest_gap2 <= least) {
            break;
        }
        search.expand(cell);
    }

    let back = |&cell: &Point| (cell != start).then(|| cell - search.step_into(cell));
    let cells: Vec<_> = std::iter::successors(Some(nearest), back).collect();
    let length = ((search.cost(nearest) - 1) / STRAIGHT) as i32;
    Route { corners: corners(open, from, &cells), arrives, length }
}

/// Pulls a chain of cells, which runs from its end back to `from`, taut.
fn corners(open: &Plane, mut from: Point, cells: &[Point]) -> Vec<Point> {
    let mut corners = Vec::new();
    for pair in cells.windows(2).rev() {
        if !open.has_line(from, pair[0]) {
            from = pair[1];
            corners.push(from);
        }
    }
    corners.push(cells[0]);
    corners.reverse();
    corners
}
