//! Pathfinding around obstacles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::{Facing, Point, Square};
use crate::numbers::CELL;
use crate::plane::{Plane, SIDE, place};

const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const STRAIGHT: i32 = 5;
const DIAGONAL: i32 = 7;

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
    fn estimate(self, cell: Point) -> i32 {
        let gap = self.square.nearest_to(cell) - cell;
        let (x, y) = (gap.x.abs(), gap.y.abs());
        (STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)) / CELL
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
    let steps = STEPS.map(|(x, y)| facing.turn(Point::new(x, y).times(CELL)));
    let index = |cell| place(cell).map_or(0, |(row, col)| row * SIDE + col);
    let start = from.cell_centre();
    // For each cell: its cost plus one, or 0 if it has not been reached; and the step into it.
    let (mut costs, mut came_by) = (vec![0u32; SIDE * SIDE], vec![0u8; SIDE * SIDE]);
    costs[index(start)] = 1;
    let mut frontier = BinaryHeap::from([Reverse((0, goal.estimate(start), 0, start))]);
    let (mut nearest, mut arrives, mut pushed) = (start, false, 0);
    for _ in 0..most_cells {
        let Some(Reverse((.., cell))) = frontier.pop() else { break };
        arrives = goal.is_met_in(cell);
        if arrives || goal.square.gap2(cell) < goal.square.gap2(nearest) {
            nearest = cell;
        }
        if arrives {
            break;
        }
        let free = steps.map(|step| open.has(cell + step));
        for (number, &step) in steps.iter().enumerate() {
            let is_diagonal = number >= 4;
            let cuts_a_corner = is_diagonal && !(free[number - 4] && free[(number - 3) % 4]);
            if !free[number] || cuts_a_corner {
                continue;
            }
            let cost = costs[index(cell)] + if is_diagonal { DIAGONAL } else { STRAIGHT } as u32;
            let (next, slot) = (cell + step, index(cell + step));
            if costs[slot] == 0 || cost < costs[slot] {
                (costs[slot], came_by[slot]) = (cost, number as u8);
                pushed += 1;
                let left = goal.estimate(next);
                frontier.push(Reverse((cost as i32 + left, left, pushed, next)));
            }
        }
    }

    let back = |&cell: &Point| (cell != start).then(|| cell - steps[came_by[index(cell)] as usize]);
    let cells: Vec<_> = std::iter::successors(Some(nearest), back).collect();
    let length = (costs[index(nearest)] as i32 - 1) / STRAIGHT;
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
