//! What each unit does about its order on one tick. It reads the world and changes nothing, so
//! all units decide at the same time.

use crate::creeps::is_asleep;
use crate::gathering;
use crate::geometry::{Point, Square};
use crate::ids::Id;
use crate::numbers::{LEASH, NOTICE, REACH, Spell};
use crate::path::Goal;
use crate::stats::Role;
use crate::unit::{IDLE, Order, Source, Unit};
use crate::world::World;

/// How near to a point counts as being there.
const ARRIVED: i32 = 12;
/// A unit that others keep from a point stops trying after this long, if it is this near.
const CROWDED_TICKS: i32 = 4;
const CROWDED_RADIUS: i32 = 500;

#[derive(Clone, Copy)]
pub enum Intent {
    Rest,
    /// Stay put, and be hard to push.
    Stand,
    /// Walk to what its order names. If there is no way, the order fails.
    Go(Goal),
    /// Walk after something of its own choosing.
    Pursue(Goal),
    Strike(usize),
    Cast {
        spell: Spell,
        target: Option<usize>,
        at: Point,
    },
    Harvest(Source),
    Deliver,
    Found,
    Mend(usize),
}

/// The unit's order from now on, and what it does now.
pub fn decide(world: &World, unit: &Unit) -> (Order, Intent) {
    if unit.stunned > 0 || unit.unfinished {
        return (unit.order, Intent::Stand);
    }
    let mut order = unit.order;
    // An order that is over gives way to a simpler one, so this ends.
    loop {
        match follow(world, unit, order) {
            Ok(decided) => return decided,
            Err(next) => order = next,
        }
    }
}

fn follow(world: &World, unit: &Unit, order: Order) -> Result<(Order, Intent), Order> {
    let range = unit.stats().range;
    let intent = match order {
        Order::Idle { .. } if unit.kind.is(Role::Worker) || unit.kind.is_building() => {
            prey(world, unit, range, None).map_or(Intent::Rest, Intent::Strike)
        }
        Order::Idle { post } => {
            let post = post.unwrap_or(unit.at);
            return Ok(match guard(world, unit, post, NOTICE) {
                Some(intent) => (Order::Idle { post: Some(post) }, intent),
                None => (IDLE, Intent::Rest),
            });
        }
        Order::Guard { post, .. } if is_asleep(world, unit) => {
            head_for(world, unit, post).map_or(Intent::Rest, Intent::Pursue)
        }
        Order::Guard { post, .. } => guard(world, unit, post, 2 * LEASH).unwrap_or(Intent::Rest),
        Order::Hold => prey(world, unit, range, None).map_or(Intent::Stand, Intent::Strike),
        Order::Move(to) => Intent::Go(head_for(world, unit, to).ok_or(IDLE)?),
        Order::AttackMove(to) => match prey(world, unit, NOTICE, None) {
            Some(foe) => engage(world, unit, foe),
            None => Intent::Go(head_for(world, unit, to).ok_or(IDLE)?),
        },
        Order::Attack { target, .. } if unit.kind.is_building() => {
            let in_range = |&foe: &usize| world.units[foe].square().is_within(range, unit.at);
            Intent::Strike(foe_in_sight(world, unit, target).filter(in_range).ok_or(IDLE)?)
        }
        Order::Attack { target, last_seen } => {
            let foe = foe_in_sight(world, unit, target).ok_or(Order::AttackMove(last_seen))?;
            let it = &world.units[foe];
            let intent = approach(unit, it.square(), range, Intent::Strike(foe));
            return Ok((Order::Attack { target, last_seen: it.at }, intent));
        }
        Order::Gather(source) if unit.load.is_some() => {
            let hall = gathering::nearest_hall(world, unit);
            let intent = hall.map(|hall| approach(unit, hall, REACH, Intent::Deliver));
            return Ok((Order::Gather(source), intent.unwrap_or(Intent::Rest)));
        }
        Order::Gather(source) if world.deposit(source).known_empty.has(unit.owner) => {
            return Err(gathering::next_tree(world, unit, source).map_or(IDLE, Order::Gather));
        }
        Order::Gather(source) => {
            approach(unit, world.square_of(source), REACH, Intent::Harvest(source))
        }
        Order::Build { kind, site } => {
            approach(unit, Square { centre: site, half: kind.half() }, REACH, Intent::Found)
        }
        Order::Repair(id) => {
            let index = world.index_of(id).ok_or(IDLE)?;
            let building = &world.units[index];
            if building.hp == building.hp_max && !building.unfinished {
                return Err(IDLE);
            }
            approach(unit, building.square(), REACH, Intent::Mend(index))
        }
        Order::Cast { spell, target, at } => {
            let target = target.map(|id| foe_in_sight(world, unit, id).ok_or(IDLE)).transpose()?;
            let at = match at {
                Some(point) => world.facing(unit).settle(point),
                None => target.map_or(unit.at, |foe| world.units[foe].at),
            };
            approach(unit, at.into(), spell.stats().range, Intent::Cast { spell, target, at })
        }
    };
    Ok((order, intent))
}

fn approach(unit: &Unit, square: Square, reach: i32, then: Intent) -> Intent {
    let goal = Goal { square, reach };
    if goal.is_met(unit.at) { then } else { Intent::Go(goal) }
}

/// None once the unit is there, or as near as a crowd lets it come.
fn head_for(world: &World, unit: &Unit, point: Point) -> Option<Goal> {
    let square = Square::from(world.facing(unit).settle(point));
    let reach = if unit.stalled >= CROWDED_TICKS { CROWDED_RADIUS } else { ARRIVED };
    (!square.is_within(reach, unit.at)).then_some(Goal { square, reach: ARRIVED })
}

/// Fights what comes near the post, and then goes back to it. None once it is back.
fn guard(world: &World, unit: &Unit, post: Point, notice: i32) -> Option<Intent> {
    match prey(world, unit, notice, Some(post)) {
        Some(foe) => Some(engage(world, unit, foe)),
        None => head_for(world, unit, post).map(Intent::Pursue),
    }
}

fn engage(world: &World, unit: &Unit, foe: usize) -> Intent {
    match approach(unit, world.units[foe].square(), unit.stats().range, Intent::Strike(foe)) {
        Intent::Go(goal) => Intent::Pursue(goal),
        strike => strike,
    }
}

fn foe_in_sight(world: &World, unit: &Unit, id: Id) -> Option<usize> {
    world.index_of(id).filter(|&index| world.units[index].is_foe_of(unit.owner))
}

/// What a unit picks to fight: the nearest, and what can strike back before what cannot.
fn prey(world: &World, unit: &Unit, notice: i32, post: Option<Point>) -> Option<usize> {
    if unit.stats().damage == 0 {
        return None;
    }
    let noticed = world.units.iter().enumerate().filter(|(_, foe)| {
        foe.is_foe_of(unit.owner)
            && foe.square().is_within(notice, unit.at)
            && post.is_none_or(|post| foe.square().is_within(LEASH, post))
            && !is_asleep(world, foe)
    });
    let best = noticed.min_by_key(|(_, foe)| {
        let is_harmless = foe.stats().damage == 0 || foe.unfinished;
        (is_harmless, foe.square().gap2(unit.at), world.precedence(unit, foe))
    });
    best.map(|(index, _)| index)
}
