//! Fog of war: what each seat sees, and what it remembers of the terrain.

use crate::board::Board;
use crate::geometry::{Point, Square};
use crate::plane::Plane;
use crate::unit::{NEUTRAL, Seats, Source};
use crate::world::World;

/// Notes who sees what. It is the last thing in a tick, so views and the next orders agree.
pub fn look(world: &mut World) {
    let eyes: Vec<Vec<(Point, i32)>> = (0..world.seats.len() as u8)
        .map(|seat| world.units_of(seat).map(|unit| (unit.at, unit.stats().sight)).collect())
        .collect();
    let seen_by = |square: Square| {
        let sees = |eyes: &[(Point, i32)]| eyes.iter().any(|&(at, far)| square.is_within(far, at));
        let seeing = eyes.iter().zip(0..).filter(|(eyes, _)| sees(eyes));
        seeing.fold(Seats::default(), |seats, (_, seat)| seats.with(seat))
    };
    for unit in &mut world.units {
        unit.seen_by = seen_by(unit.square());
        unit.known_to = unit.known_to.and(unit.seen_by);
    }
    for source in world.sources() {
        let seats = seen_by(world.square_of(source));
        let deposit = world.deposit_mut(source);
        deposit.seen_by = seats;
        if deposit.left == 0 {
            deposit.known_empty = deposit.known_empty.and(seats);
        }
    }
    world.ruins.retain_mut(|ruin| {
        ruin.believed_by = ruin.believed_by.without(seen_by(ruin.square));
        ruin.believed_by != Seats::default()
    });
}

/// The cells that `owner` believes to be free; for `NEUTRAL`, those that are. Paths and sites are
/// judged by belief, or they would give away what has been built or felled out of sight.
pub fn open_ground(world: &World, board: &Board, owner: u8) -> Plane {
    let knows_all = owner == NEUTRAL;
    let mut open = board.ground();
    for (index, tree) in world.trees.iter().enumerate() {
        if !(tree.known_empty.has(owner) || knows_all && tree.left == 0) {
            open.remove(world.square_of(Source::Tree(index)));
        }
    }
    for unit in &world.units {
        if unit.kind.is_building() && (knows_all || unit.known_to.has(owner)) {
            open.remove(unit.square());
        }
    }
    for ruin in world.ruins.iter().filter(|ruin| ruin.believed_by.has(owner)) {
        open.remove(ruin.square);
    }
    open
}
