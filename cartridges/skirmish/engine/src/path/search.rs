//! The state of one A* search: the cells that it has reached, and those that are next.

use super::Goal;
use super::frontier::Frontier;
use crate::geometry::{Facing, Point};
use crate::numbers::CELL;
use crate::plane::{EXTENT, Plane, SIDE, centre_of};

pub const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
pub const STRAIGHT: u32 = 5;
pub const DIAGONAL: u32 = 7;

pub struct Search<'a> {
    open: &'a Plane,
    goal: Goal,
    /// [`STEPS`], turned for the seat.
    steps: [Point; 8],
    /// For each cell: its cost plus one, or 0 if it has not been reached; and below that, in
    /// three bits, the step into it.
    reached: Vec<u32>,
    frontier: Frontier,
}

impl<'a> Search<'a> {
    pub fn new(open: &'a Plane, facing: Facing, start: Point, goal: Goal) -> Self {
        let steps = STEPS.map(|(x, y)| facing.turn(Point::new(x, y).times(CELL)));
        let frontier = Frontier::new(1 + goal.estimate(start));
        let mut search = Self { open, goal, steps, reached: vec![0; SIDE * SIDE], frontier };
        search.reach(start, 1, 0);
        search
    }

    /// The next cell to look at.
    pub fn pop(&mut self) -> Option<Point> {
        self.frontier.pop().map(cell_in)
    }

    /// Reaches each neighbour to which this cell gives a cheaper way.
    pub fn expand(&mut self, cell: Point) {
        let free = self.steps.map(|step| self.open.has(cell + step));
        let so_far = self.cost(cell);
        for number in 0..STEPS.len() {
            let is_diagonal = number >= 4;
            let cuts_a_corner = is_diagonal && !(free[number - 4] && free[(number - 3) % 4]);
            if !free[number] || cuts_a_corner {
                continue;
            }
            let cost = so_far + if is_diagonal { DIAGONAL } else { STRAIGHT };
            let next = cell + self.steps[number];
            if self.cost(next) == 0 || cost < self.cost(next) {
                self.reach(next, cost, number);
            }
        }
    }

    #[inline]
    fn reach(&mut self, cell: Point, cost: u32, step: usize) {
        let (slot, estimate) = (slot_of(cell), self.goal.estimate(cell));
        self.reached[usize::from(slot)] = cost << 3 | step as u32;
        self.frontier.push(slot, cost + estimate, estimate as u16);
    }

    pub fn cost(&self, cell: Point) -> u32 {
        self.reached[usize::from(slot_of(cell))] >> 3
    }

    pub fn step_into(&self, cell: Point) -> Point {
        self.steps[self.reached[usize::from(slot_of(cell))] as usize % 8]
    }
}

/// A cell's number, row by row.
fn slot_of(cell: Point) -> u16 {
    let along = |value: i32| (value + EXTENT) as usize / CELL as usize % SIDE;
    (along(cell.y) * SIDE + along(cell.x)) as u16
}

fn cell_in(slot: u16) -> Point {
    centre_of(usize::from(slot) / SIDE, usize::from(slot) % SIDE)
}
