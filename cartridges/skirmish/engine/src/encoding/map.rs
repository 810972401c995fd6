//! Writes `map`: the share of each square that is land, and counts of what stands in it.

use leitai_kit::encoding::ratio;

use super::sighting::Sighting;
use crate::geometry::Point;
use crate::stats::Role;
use crate::world::World;

pub const PLANES: usize = 6;
pub const SIDE: usize = 32;

const UNITS: usize = 1;
const BUILDINGS: usize = 2;
const ENEMY_UNITS: usize = 3;
const ENEMY_BUILDINGS: usize = 4;
const CREEPS: usize = 5;

/// How many things fill a square.
const FULL: i32 = 8;
/// The land in a square is judged by this many points along each side.
const SAMPLES: i32 = 4;

#[derive(Default)]
pub struct Map {
    has_land: bool,
    /// The place in the array of each thing that was last counted.
    counted: Vec<usize>,
}

impl Map {
    pub fn write(&mut self, world: &World, seen: &Sighting, out: &mut [u8]) {
        let (floats, _) = out.as_chunks_mut();
        if !std::mem::replace(&mut self.has_land, true) {
            for (square, float) in floats[..SIDE * SIDE].iter_mut().enumerate() {
                *float = land_in(seen, square).to_le_bytes();
            }
        }
        self.counted.drain(..).for_each(|place| floats[place] = [0; 4]);

        let own = seen.own(world).map(|unit| match unit.kind.is_building() {
            true => (BUILDINGS, unit.at),
            false => (UNITS, unit.at),
        });
        let foes = seen.foes.iter().map(|foe| match foe.kind {
            kind if kind.is(Role::Creep) => (CREEPS, foe.at),
            kind if kind.is_building() => (ENEMY_BUILDINGS, foe.at),
            _ => (ENEMY_UNITS, foe.at),
        });
        let places = own.chain(foes).map(|(plane, at)| plane * SIDE * SIDE + square_of(seen, at));
        self.counted.extend(places);
        self.counted.sort_unstable();
        for same in self.counted.chunk_by(usize::eq) {
            floats[same[0]] = ratio(FULL.min(same.len() as i32), FULL).to_le_bytes();
        }
    }
}

/// Squares are numbered row by row.
fn square_of(seen: &Sighting, at: Point) -> usize {
    let (Point { x, y }, scale) = (seen.perspective.place(at), seen.perspective.scale());
    let width = scale / (SIDE as i32 / 2);
    let line = |along: i32| (SIDE - 1).min((0.max(along + scale) / width) as usize);
    line(y) * SIDE + line(x)
}

fn land_in(seen: &Sighting, square: usize) -> u32 {
    let points = SAMPLES * SIDE as i32;
    let along = |line: usize, sample: i32| {
        (2 * (SAMPLES * line as i32 + sample) + 1 - points) * seen.perspective.reach / points
    };
    let is_land = |sample: &i32| {
        let (x, y) =
            (along(square % SIDE, sample % SAMPLES), along(square / SIDE, sample / SAMPLES));
        seen.land.has(seen.perspective.on_board(Point::new(x, y)))
    };
    ratio((0..SAMPLES * SAMPLES).filter(is_land).count() as i32, SAMPLES * SAMPLES)
}
