//! The types of the unit and spell statistics in `numbers.rs`. `../rules.md` explains them.

use serde::{Deserialize, Serialize};

use crate::numbers::{CELL, Kind, SPELLS, STATS, Spell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Race {
    Human,
    Orc,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Worker,
    Melee,
    Ranged,
    Hero,
    Hall,
    Barracks,
    Food,
    Tower,
    Creep,
}

pub struct Stats {
    pub kind: Kind,
    pub race: Option<Race>,
    pub role: Role,
    pub gold: i32,
    pub lumber: i32,
    pub food: i32,
    pub ticks: i32,
    pub hp: i32,
    pub mana: i32,
    pub damage: i32,
    pub siege: i32,
    pub cooldown: i32,
    pub range: i32,
    pub speed: i32,
    pub sight: i32,
    pub size: i32,
    pub feeds: i32,
    pub bounty: i32,
    pub makes: &'static [Kind],
    pub spells: &'static [Spell],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Unit,
    Point,
    None,
}

pub struct SpellStats {
    pub aim: Aim,
    pub mana: i32,
    pub cooldown: i32,
    pub range: i32,
    pub radius: i32,
    pub jumps: i32,
    pub damage: i32,
    pub siege: i32,
    pub stun: i32,
}

impl Kind {
    pub fn of(race: Race, role: Role) -> Self {
        let found = STATS.iter().find(|stats| stats.race == Some(race) && stats.role == role);
        found.expect("each race has every role").kind
    }

    pub fn stats(self) -> &'static Stats {
        &STATS[self as usize]
    }

    pub fn is(self, role: Role) -> bool {
        self.stats().role == role
    }

    pub fn is_building(self) -> bool {
        self.stats().size > 0
    }

    /// From its centre to its side. Only buildings have any.
    pub fn half(self) -> i32 {
        self.stats().size * CELL / 2
    }
}

impl Spell {
    pub fn stats(self) -> &'static SpellStats {
        &SPELLS[self as usize]
    }
}
