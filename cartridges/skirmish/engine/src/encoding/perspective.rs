//! Turns the board so that a seat starts where seat 0 does. One policy then fits every seat.

use crate::board::Board;
use crate::geometry::Point;
use crate::numbers::CELL;

/// Sines and cosines are in parts of this.
const ONE: i32 = 1 << 16;
const SINE_OF_120: i32 = 56_756;
/// The walks of `move_n` to `move_nw`, as seat 0 has them.
const STEPS: [(i32, i32); 8] =
    [(0, -512), (362, -362), (512, 0), (362, 362), (0, 512), (-362, 362), (-512, 0), (-362, -362)];

pub struct Perspective {
    cos: i32,
    sin: i32,
    /// From the board's centre to the end of its longer side.
    pub reach: i32,
    /// [`STEPS`], as they lie on the board.
    pub steps: [Point; STEPS.len()],
}

impl Perspective {
    pub fn new(board: &Board, seat: u8) -> Self {
        let (cos, sin) = match 360 * usize::from(seat) / board.starts.len() {
            0 => (ONE, 0),
            90 => (0, ONE),
            120 => (-ONE / 2, SINE_OF_120),
            180 => (-ONE, 0),
            240 => (-ONE / 2, -SINE_OF_120),
            _ => (0, -ONE),
        };
        let nearest = |along: i32| (along + ONE / 2).div_euclid(ONE);
        let steps = STEPS.map(|(x, y)| turned(Point::new(x, y), cos, sin));
        let steps = steps.map(|Point { x, y }| Point::new(nearest(x), nearest(y)));
        Self { cos, sin, reach: board.rows.max(board.cols) as i32 * CELL / 2, steps }
    }

    /// A point of the board as the seat has it, in parts of [`Self::scale`].
    pub fn place(&self, at: Point) -> Point {
        turned(at, self.cos, -self.sin)
    }

    /// The [`Self::place`] of the end of the board's longer side.
    pub fn scale(&self) -> i32 {
        self.reach * ONE
    }

    /// The point of the board that the seat has at `at`, rounded down.
    pub fn on_board(&self, at: Point) -> Point {
        let Point { x, y } = turned(at, self.cos, self.sin);
        Point::new(x.div_euclid(ONE), y.div_euclid(ONE))
    }
}

fn turned(Point { x, y }: Point, cos: i32, sin: i32) -> Point {
    Point::new(x * cos - y * sin, x * sin + y * cos)
}
