//! Counts what happens to each seat in a tick, and what it has, for shaping rewards.

use leitai_kit::encoding::Tally;

use crate::combat::Events;
use crate::stats::Role;
use crate::unit::{Load, NEUTRAL, Seats};
use crate::world::World;

pub const EVENTS: &[&str] =
    &["income", "lumber", "damage", "kills", "creep_kills", "razes", "losses", "buildings_lost"];
const INCOME: usize = 0;
const LUMBER: usize = 1;
const DAMAGE: usize = 2;
const KILLS: usize = 3;
const CREEP_KILLS: usize = 4;
const RAZES: usize = 5;
const LOSSES: usize = 6;
const BUILDINGS_LOST: usize = 7;

pub const COUNTS: &[&str] = &["gold", "workers", "army", "buildings"];
const GOLD: usize = 0;
const WORKERS: usize = 1;
const ARMY: usize = 2;
const BUILDINGS: usize = 3;

pub fn add_events(happened: &Events, mut events: Tally) {
    for &(seat, load) in &happened.deliveries {
        match load {
            Load::Gold(gold) => events.add(seat, INCOME, gold),
            Load::Lumber(lumber) => events.add(seat, LUMBER, lumber),
        }
    }
    for hit in happened.hits.iter().filter(|hit| hit.owner != NEUTRAL) {
        events.add(hit.owner, DAMAGE, hit.damage);
    }
    for death in &happened.deaths {
        let (won, lost) = match death.kind {
            kind if kind.is(Role::Creep) => (CREEP_KILLS, None),
            kind if kind.is_building() => (RAZES, Some(BUILDINGS_LOST)),
            _ => (KILLS, Some(LOSSES)),
        };
        let killers = happened.attackers_of(death.id);
        killers.each().for_each(|seat| events.add(seat, won, 1));
        // A cancelled building, and the units of a seat that is out, fall with no hit.
        if let Some(lost) = lost.filter(|_| killers != Seats::default()) {
            events.add(death.owner, lost, 1);
        }
    }
}

pub fn add_counts(world: &World, mut counts: Tally) {
    for (number, seat) in world.seats.iter().enumerate() {
        counts.add(number, GOLD, seat.gold);
    }
    for unit in world.units.iter().filter(|unit| unit.owner != NEUTRAL) {
        let name = match unit.kind {
            kind if kind.is(Role::Worker) => WORKERS,
            kind if kind.is_building() => BUILDINGS,
            _ => ARMY,
        };
        counts.add(unit.owner, name, 1);
    }
}
