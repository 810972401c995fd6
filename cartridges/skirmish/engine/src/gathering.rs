//! The rules for gathering gold and lumber.

use crate::combat::Events;
use crate::geometry::Square;
use crate::intent::Intent;
use crate::numbers::{CELL, CHOP_TICKS, DIG_TICKS, LOAD, REACH};
use crate::stats::Role;
use crate::unit::{Load, Source, Unit};
use crate::world::World;

/// How far from a felled tree a worker looks for another.
const GROVE: i32 = 8 * CELL;

pub fn gather(world: &mut World, intents: &[Intent], events: &mut Events) {
    let mut harvesters = Vec::new();
    for (index, &intent) in intents.iter().enumerate() {
        let unit = &mut world.units[index];
        match intent {
            Intent::Harvest(source) => harvesters.push((index, source)),
            Intent::Deliver if let Some(load) = unit.load.take() => {
                world.seats[usize::from(unit.owner)].take(load);
                events.deliveries.push((unit.owner, load));
            }
            _ => {}
        }
    }

    // A mine takes one of a seat's workers at a time, and whoever has begun goes on.
    harvesters.sort_by_key(|&(index, _)| -world.units[index].progress);
    let (mut occupied, mut loaded) = (Vec::new(), Vec::new());
    for (index, source) in harvesters {
        let (worker, is_mine) = (&mut world.units[index], matches!(source, Source::Mine(_)));
        if is_mine && occupied.contains(&(worker.owner, source)) {
            continue;
        }
        occupied.push((worker.owner, source));
        worker.progress += 1;
        if worker.progress >= if is_mine { DIG_TICKS } else { CHOP_TICKS } {
            worker.progress = 0;
            loaded.push((index, source));
        }
    }

    // Those who finish together share what is left, so that none is served first.
    let takers = |source| loaded.iter().filter(|&&(_, other)| other == source).count() as i32;
    let share = |&(_, source): &(_, Source)| LOAD.min(world.deposit(source).left / takers(source));
    let shares: Vec<_> = loaded.iter().map(share).collect();
    for (&(index, source), share) in loaded.iter().zip(shares) {
        let left = &mut world.deposit_mut(source).left;
        *left = 0.max(*left - LOAD);
        world.units[index].load = (share > 0).then_some(match source {
            Source::Mine(_) => Load::Gold(share),
            Source::Tree(_) => Load::Lumber(share),
        });
    }
}

pub fn nearest_hall(world: &World, worker: &Unit) -> Option<Square> {
    let halls = world.units_of(worker.owner).filter(|unit| unit.is_finished(Role::Hall));
    halls.map(Unit::square).min_by_key(|hall| hall.gap2(worker.at))
}

/// Where a worker goes when `spent` has nothing left.
pub fn next_tree(world: &World, worker: &Unit, spent: Source) -> Option<Source> {
    let Source::Tree(_) = spent else { return None };
    let stump = world.deposit(spent).at;
    nearest_tree(world, worker, |tree| tree.is_within(GROVE, stump))
}

/// What a worker chops when it cannot get to the tree that it was sent to.
pub fn tree_at_hand(world: &World, worker: &Unit) -> Option<Source> {
    let near = |tree: Square| tree.is_within(2 * REACH, worker.at);
    let tree = nearest_tree(world, worker, near).filter(|_| worker.load.is_none())?;
    (worker.order != crate::unit::Order::Gather(tree)).then_some(tree)
}

fn nearest_tree(world: &World, worker: &Unit, will_do: impl Fn(Square) -> bool) -> Option<Source> {
    let facing = world.facing(worker);
    let trees = (0..world.trees.len()).map(Source::Tree).filter(|&tree| {
        !world.deposit(tree).known_empty.has(worker.owner) && will_do(world.square_of(tree))
    });
    trees.min_by_key(|&tree| {
        let square = world.square_of(tree);
        (square.gap2(worker.at), facing.rank(square.centre))
    })
}
