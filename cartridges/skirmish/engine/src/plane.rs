//! One flag for each cell of the largest board, indexed by any point in the cell.

use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Square};
use crate::numbers::CELL;

/// The most cells along a board's side. A row is one `u128`.
pub const SIDE: usize = 128;
/// No point of any board is this far from the centre along an axis.
pub const EXTENT: i32 = SIDE as i32 * CELL / 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plane(Vec<u128>);

/// A row and a column, if the point has them.
pub fn place(point: Point) -> Option<(usize, usize)> {
    let along = |value: i32| Some((value + EXTENT) as usize / CELL as usize).filter(|&n| n < SIDE);
    Some((along(point.y)?, along(point.x)?))
}

pub fn centre_of(row: usize, col: usize) -> Point {
    let along = |index: usize| index as i32 * CELL + CELL / 2 - EXTENT;
    Point::new(along(col), along(row))
}

impl Default for Plane {
    fn default() -> Self {
        Self(vec![0; SIDE])
    }
}

impl Plane {
    pub fn is_sound(&self) -> bool {
        self.0.len() == SIDE
    }

    pub fn has(&self, point: Point) -> bool {
        place(point).is_some_and(|(row, col)| {
            // WebAssembly would call a function to shift all 128 bits.
            let half = if col < 64 { self.0[row] as u64 } else { (self.0[row] >> 64) as u64 };
            half >> (col % 64) & 1 == 1
        })
    }

    pub fn add(&mut self, point: Point) {
        if let Some((row, col)) = place(point) {
            self.0[row] |= 1 << col;
        }
    }

    pub fn remove(&mut self, square: Square) {
        for (row, col) in square.cells().filter_map(place) {
            self.0[row] &= !(1 << col);
        }
    }

    /// Adds each cell whose centre is within `radius` of `from`.
    pub fn add_disc(&mut self, from: Point, radius: i32) {
        for (row, bits) in self.0.iter_mut().enumerate() {
            let down = (centre_of(row, 0).y - from.y).abs();
            if down <= radius {
                let across = (radius * radius - down * down).isqrt();
                let cols_before = |x: i32| (x + EXTENT + CELL / 2 - 1).max(0) / CELL;
                let from_col = |col: i32| u128::MAX.checked_shl(col as u32).unwrap_or(0);
                *bits |= from_col(cols_before(from.x - across))
                    & !from_col(cols_before(from.x + across + 1));
            }
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own | other).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own & !other).collect())
    }

    /// The centres of its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.0.iter().enumerate().flat_map(|(row, &bits)| {
            std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| centre_of(row, bits.trailing_zeros() as usize))
        })
    }

    /// Whether it has every cell that the line touches. Neither end may lie between cells.
    pub fn has_line(&self, from: Point, to: Point) -> bool {
        let (way, mut cell, last) = (to - from, from.cell_centre(), to.cell_centre());
        let across = Point::new(way.x.signum() * CELL, 0);
        let down = Point::new(0, way.y.signum() * CELL);
        while cell != last {
            // Which side of the cell the line leaves by: the one that it gets to sooner.
            let to_side = (cell.x + across.x / 2 - from.x).abs() * way.y.abs();
            let to_end = (cell.y + down.y / 2 - from.y).abs() * way.x.abs();
            if to_side == to_end && !(self.has(cell + across) && self.has(cell + down)) {
                return false;
            }
            if to_side <= to_end {
                cell = cell + across;
            }
            if to_end <= to_side {
                cell = cell + down;
            }
            if !self.has(cell) {
                return false;
            }
        }
        true
    }
}
