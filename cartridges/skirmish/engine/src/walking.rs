//! Moves units: each towards its goal, then all apart from each other.

use std::cell::OnceCell;

use crate::board::Board;
use crate::gathering;
use crate::geometry::{Facing, Point};
use crate::intent::Intent;
use crate::numbers::{CELL, Reason, SPACING};
use crate::path::{self, Goal};
use crate::plane::Plane;
use crate::sight::open_ground;
use crate::unit::{Detour, IDLE, NEUTRAL, Order, Source, Unit};
use crate::world::World;

/// A unit looks this many cells for a way to something that it chose itself.
const PURSUIT_CELLS: usize = 400;
/// A detour is planned again when its goal has moved this far.
const GOAL_DRIFT: i32 = 2 * CELL;
/// A unit walks this much nearer than it must, so that a nudge does not put it out of reach.
const MARGIN: i32 = 16;

pub fn walk(world: &mut World, board: &Board, intents: &[Intent]) {
    let grounds: [OnceCell<Plane>; NEUTRAL as usize + 1] = Default::default();
    let ground = |world: &World, owner: u8| {
        grounds[usize::from(owner)].get_or_init(|| open_ground(world, board, owner))
    };
    let before: Vec<_> = world.units.iter().map(|unit| unit.at).collect();
    for (index, &intent) in intents.iter().enumerate() {
        let (goal, most_cells) = match intent {
            Intent::Go(goal) => (goal, usize::MAX),
            Intent::Pursue(goal) => (goal, PURSUIT_CELLS),
            _ => continue,
        };
        let unit = &world.units[index];
        let (open, facing) = (ground(world, unit.owner), world.facing(unit));
        if !step(&mut world.units[index], open, facing, goal, most_cells)
            && matches!(intent, Intent::Go(_))
        {
            abandon(world, index);
        }
    }

    let walked: Vec<_> = world.units.iter().map(|unit| unit.at).collect();
    for (index, push) in pushes(world, intents).into_iter().enumerate() {
        if push != Point::default() {
            let open = ground(world, world.units[index].owner);
            world.units[index].at = slide(open, walked[index], push.capped(SPACING * 3 / 4));
        }
        let (meant, made) = (walked[index] - before[index], world.units[index].at - before[index]);
        let headway = meant.x * made.x + meant.y * made.y;
        let stalled = &mut world.units[index].stalled;
        *stalled = if 2 * headway < meant.length2() { *stalled + 1 } else { 0.max(*stalled - 1) };
    }
}

/// The unit has come as near as it can.
fn abandon(world: &mut World, index: usize) {
    let unit = &world.units[index];
    match unit.order {
        Order::Move(_) | Order::AttackMove(_) => world.set_order(index, IDLE),
        Order::Gather(Source::Tree(_)) if let Some(tree) = gathering::tree_at_hand(world, unit) => {
            world.set_order(index, Order::Gather(tree));
        }
        _ => world.give_up(index, Reason::NoPath),
    }
}

/// Takes one tick's step, unless the unit is at the end of a way that leads no nearer.
fn step(unit: &mut Unit, open: &Plane, facing: Facing, goal: Goal, most_cells: usize) -> bool {
    let (from, speed) = (unit.at, unit.stats().speed);
    let gap = goal.square.nearest_to(from) - from;
    let direct = gap.capped(gap.length() - 0.max(goal.reach - MARGIN));
    let is_clear = |way: Point| open.has_line(from, ahead(from, way));
    let way = if is_clear(direct) {
        unit.detour = None;
        direct
    } else {
        let mut detour = unit.detour.take().filter(|detour| {
            (detour.goal - goal.square.centre).length() <= GOAL_DRIFT
                && detour.corners.last().is_some_and(|&next| is_clear(next - from))
        });
        let detour = detour.get_or_insert_with(|| {
            let path::Route { corners, arrives, .. } =
                path::find(open, facing, from, goal, most_cells);
            Detour { goal: goal.square.centre, corners, arrives }
        });
        while let [.., after, _] = detour.corners[..]
            && is_clear(after - from)
        {
            detour.corners.pop();
        }
        let way = detour.corners[detour.corners.len() - 1] - from;
        let is_at_end = detour.corners.len() == 1 && way.length() <= SPACING;
        let is_stuck = detour.corners.len() == 1 && unit.stalled > 3 && way.length() <= 4 * CELL;
        let is_over = !detour.arrives && (is_at_end || is_stuck);
        if way.length() <= speed && !is_over {
            detour.corners.pop();
        }
        unit.detour = Some(detour.clone());
        if is_over {
            return false;
        }
        way
    };
    unit.at = slide(open, from, way.capped(speed));
    true
}

/// Units never stand on the line between two cells, where it is not clear which they are in.
fn ahead(from: Point, way: Point) -> Point {
    (from + way).off_the_lines(way.times(-1))
}

/// Goes by `way`, or along whatever is in it.
fn slide(open: &Plane, from: Point, way: Point) -> Point {
    let mut axes = [Point::new(way.x, 0), Point::new(0, way.y)];
    // The longer first. A quarter turn swaps the axes and the sign of their product alike.
    if (way.y.abs(), way.x * way.y) > (way.x.abs(), 0) {
        axes.reverse();
    }
    let mut places = [way].into_iter().chain(axes).map(|way| ahead(from, way));
    places.find(|&to| open.has_line(from, to)).unwrap_or(from)
}

/// How far each unit is pushed by those that it is too near to.
fn pushes(world: &World, intents: &[Intent]) -> Vec<Point> {
    let walkers = world.units.iter().enumerate().filter(|(_, unit)| !unit.kind.is_building());
    let mut by_x: Vec<_> = walkers.map(|(index, unit)| (unit.at.x, index)).collect();
    by_x.sort_unstable();
    let is_rooted =
        |index: usize| !matches!(intents[index], Intent::Rest | Intent::Go(_) | Intent::Pursue(_));
    let mut pushes = vec![Point::default(); intents.len()];
    for (place, &(x, one)) in by_x.iter().enumerate() {
        for &(_, other) in by_x[place + 1..].iter().take_while(|(next, _)| next - x < SPACING) {
            let pair = [one, other].map(|index| &world.units[index]);
            let is_gathering = pair.iter().any(|unit| matches!(unit.order, Order::Gather(_)));
            let spacing = if is_gathering { SPACING / 2 } else { SPACING };
            let apart = pair[0].at - pair[1].at;
            if apart.length2() >= spacing * spacing {
                continue;
            }
            let overlap = spacing - apart.length();
            for (own, rival) in [(one, other), (other, one)] {
                let share = match (is_rooted(own), is_rooted(rival)) {
                    (true, false) => 0,
                    (false, true) => overlap,
                    _ => overlap / 2,
                };
                pushes[own] = pushes[own] + away(world, own, rival).scaled_to(share);
            }
        }
    }
    pushes
}

/// The direction in which `own` is pushed: a little to one side, so that two who meet head on pass.
fn away(world: &World, own: usize, rival: usize) -> Point {
    let (unit, other) = (&world.units[own], &world.units[rival]);
    let mut apart = (unit.at - other.at).times(8);
    if apart == Point::default() {
        // Two of different sides face differently, and so part anyway.
        let is_second =
            world.side(unit) == world.side(other) && (unit.owner, own) > (other.owner, rival);
        apart = world.facing(unit).turn(Point::new(if is_second { -64 } else { 64 }, 0));
    }
    apart + Point::new(-apart.y / 8, apart.x / 8)
}
