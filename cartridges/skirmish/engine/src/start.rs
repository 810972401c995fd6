//! Places the starting workers from the seed. Every seat gets a rotated copy of the same places.

use std::ops::RangeInclusive;

use leitai_kit::Random;

use crate::geometry::Point;
use crate::numbers::{CELL, START_WORKERS};

/// How far a worker is from its hall's centre. This ring passes outside the hall's corners (362),
/// and inside the cells that every board keeps clear (384), with room for rounding. So a place on
/// it is still free when it is turned by a third, for three seats.
const RADIUS: RangeInclusive<i32> = 368..=378;

/// Draws the places of seat 0's workers, relative to its hall. They are over a cell apart.
pub fn worker_offsets(random: &mut Random) -> Vec<Point> {
    let most = *RADIUS.end();
    let mut along = || random.between(0, 2 * most as u32) as i32 - most;
    let mut offsets: Vec<Point> = Vec::new();
    while offsets.len() < START_WORKERS as usize {
        let offset = Point::new(along(), along());
        let is_apart = |&other: &Point| (offset - other).length() > CELL;
        if RADIUS.contains(&offset.length()) && offsets.iter().all(is_apart) {
            offsets.push(offset);
        }
    }
    offsets
}
