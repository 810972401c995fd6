//! Points and squares. Every operation here gives the same answer on a board turned by a quarter.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use crate::numbers::CELL;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn length2(self) -> i32 {
        self.x * self.x + self.y * self.y
    }

    pub fn length(self) -> i32 {
        self.length2().isqrt()
    }

    pub fn times(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// The same direction, at this length.
    pub fn scaled_to(self, length: i32) -> Self {
        let own = self.length().max(1);
        Self::new(self.x * length / own, self.y * length / own)
    }

    /// The same direction, at this length or less.
    pub fn capped(self, length: i32) -> Self {
        if self.length2() <= length * length { self } else { self.scaled_to(length) }
    }

    /// The centre of the cell that it lies in.
    pub fn cell_centre(self) -> Self {
        let centre = |along: i32| along.div_euclid(CELL) * CELL + CELL / 2;
        Self::new(centre(self.x), centre(self.y))
    }

    /// A point on the line between two cells would belong to one of them by compass direction,
    /// which would favour a seat. This moves it off the line, to the side that `towards` is on.
    pub fn off_the_lines(self, towards: Self) -> Self {
        let off = |along: i32, side: i32| along + if along % CELL == 0 { side.signum() } else { 0 };
        Self::new(off(self.x, towards.x), off(self.y, towards.y))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// What a building, mine or tree covers. A unit is a square of no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Square {
    pub centre: Point,
    pub half: i32,
}

impl Square {
    pub fn nearest_to(self, from: Point) -> Point {
        let Self { centre, half } = self;
        Point::new(
            from.x.clamp(centre.x - half, centre.x + half),
            from.y.clamp(centre.y - half, centre.y + half),
        )
    }

    pub fn gap2(self, from: Point) -> i32 {
        (self.nearest_to(from) - from).length2()
    }

    pub fn is_within(self, range: i32, from: Point) -> bool {
        self.gap2(from) <= range * range
    }

    pub fn overlaps(self, other: Self) -> bool {
        let apart = self.centre - other.centre;
        apart.x.abs().max(apart.y.abs()) < self.half + other.half
    }

    pub fn grown(self, cells: i32) -> Self {
        Self { half: self.half + cells * CELL, ..self }
    }

    /// The centres of the cells that it covers.
    pub fn cells(self) -> impl Iterator<Item = Point> {
        let side = 2 * self.half / CELL;
        let first = self.centre + Point::new(1, 1).times(CELL / 2 - self.half);
        (0..side * side).map(move |n| first + Point::new(n % side, n / side).times(CELL))
    }
}

impl From<Point> for Square {
    fn from(centre: Point) -> Self {
        Self { centre, half: 0 }
    }
}

/// How a seat is turned from seat 0, in quarters. Every tie between places is broken as it would
/// be for seat 0, then turned, so that no seat gains by where it starts.
#[derive(Clone, Copy)]
pub struct Facing(usize);

impl Facing {
    /// For the seat, or the part of the board, of this number.
    pub fn of(number: usize, seats: usize) -> Self {
        Self((number % seats * 4 + seats / 2) / seats)
    }

    pub fn turn(self, point: Point) -> Point {
        (0..self.0).fold(point, |Point { x, y }, _| Point::new(-y, x))
    }

    /// The point as seat 0 would have it, which is the order for ties.
    pub fn rank(self, point: Point) -> Point {
        Self((4 - self.0) % 4).turn(point)
    }

    /// The point, moved off any line between cells.
    pub fn settle(self, point: Point) -> Point {
        point.off_the_lines(self.turn(Point::new(1, 1)))
    }

    /// The square of this size, on whole cells, whose centre is nearest to `point`.
    pub fn snap(self, point: Point, half: i32) -> Square {
        let offset = Point::new(1, 1).times((half + CELL / 2) % CELL);
        Square { centre: self.settle(point + offset).cell_centre() - offset, half }
    }
}

/// Turns a point by one seat's share of the circle.
pub fn next_seats(point: Point, seats: usize) -> Point {
    if seats != 3 {
        return Facing::of(1, seats).turn(point);
    }
    // The sine of 120°, in parts of 65,536. The cosine is minus a half.
    let sine = |along: i32| along * 56_756 / 65_536;
    Point::new(-point.x / 2 - sine(point.y), sine(point.x) - point.y / 2)
}
