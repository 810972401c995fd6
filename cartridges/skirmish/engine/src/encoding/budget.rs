//! What a seat may still buy in a tick.

use super::sighting::{KnownMine, Sighting};
use crate::geometry::Square;
use crate::numbers::{Kind, MAX_BUILDINGS};
use crate::stats::Role;
use crate::unit::Unit;
use crate::world::World;

/// A mine with a hall this near needs no other.
const HALL_SERVES: i32 = 1500;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    gold: i32,
    lumber: i32,
    food: i32,
    /// Sites that a worker is walking to count too.
    buildings: i32,
    has_hero: bool,
    needs_hall: bool,
}

impl Budget {
    pub fn new(world: &World, seen: &Sighting) -> Self {
        let (seat, [used, given]) = (world.seat(seen.seat), seen.food);
        let builds = |unit: &&Unit| unit.kind.is_building() || unit.site().is_some();
        let mut kinds = seen.own(world).flat_map(|unit| unit.queue.iter().chain([&unit.kind]));
        Self {
            gold: seat.gold,
            lumber: seat.lumber,
            food: given - used,
            buildings: seen.own(world).filter(builds).count() as i32,
            has_hero: kinds.any(|kind| kind.is(Role::Hero)),
            needs_hall: unserved_mines(world, seen).next().is_some(),
        }
    }

    pub fn allows(&self, kind: Kind) -> bool {
        let cost = kind.stats();
        let is_within_limits = match cost.role {
            Role::Hero => !self.has_hero,
            Role::Hall if !self.needs_hall => false,
            _ => !kind.is_building() || self.buildings < MAX_BUILDINGS,
        };
        is_within_limits
            && self.gold >= cost.gold
            && self.lumber >= cost.lumber
            && (cost.food == 0 || self.food >= cost.food)
    }

    pub fn spend(&mut self, kind: Kind) {
        let cost = kind.stats();
        self.gold -= cost.gold;
        self.lumber -= cost.lumber;
        self.food -= cost.food;
        self.buildings += i32::from(kind.is_building());
        self.has_hero |= kind.is(Role::Hero);
    }
}

/// The mines by which a new hall would be of use.
pub fn unserved_mines<'a>(
    world: &'a World,
    seen: &'a Sighting,
) -> impl Iterator<Item = &'a KnownMine> {
    let halls = seen.own(world).filter(|unit| unit.kind.is(Role::Hall));
    seen.mines.iter().filter(move |mine| {
        let serves = |hall: &Unit| Square::from(mine.at).is_within(HALL_SERVES, hall.at);
        mine.may_have_gold() && !halls.clone().any(serves)
    })
}
