//! The state of one unit, building or creep, including its current order.

use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Square};
use crate::ids::Id;
use crate::numbers::{Kind, Spell};
use crate::stats::{Role, Stats};

/// The owner of creeps.
pub const NEUTRAL: u8 = 4;

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seats(u8);

impl Seats {
    pub fn has(self, seat: u8) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn with(self, seat: u8) -> Self {
        Self(self.0 | 1 << seat)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn each(self) -> impl Iterator<Item = u8> {
        (0..NEUTRAL).filter(move |&seat| self.has(seat))
    }
}

/// A mine or a tree, by its place in the world's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Mine(usize),
    Tree(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Load {
    Gold(i32),
    Lumber(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// With the place to go back to, if it has left it to fight.
    Idle {
        post: Option<Point>,
    },
    Hold,
    Move(Point),
    AttackMove(Point),
    Attack {
        target: Id,
        last_seen: Point,
    },
    Gather(Source),
    /// Paid for, and not yet started.
    Build {
        kind: Kind,
        site: Point,
    },
    Repair(Id),
    Cast {
        spell: Spell,
        target: Option<Id>,
        at: Option<Point>,
    },
    Guard {
        camp: usize,
        post: Point,
    },
}

pub const IDLE: Order = Order::Idle { post: None };

/// Where a unit is on its way round something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detour {
    /// Where its goal was when it set out.
    pub goal: Point,
    /// The next one last.
    pub corners: Vec<Point>,
    pub arrives: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub id: Id,
    pub kind: Kind,
    pub owner: u8,
    pub at: Point,
    pub hp: i32,
    pub hp_max: i32,
    pub order: Order,
    pub detour: Option<Detour>,
    /// The ticks for which it has tried to walk, and been pushed back.
    pub stalled: i32,
    /// The ticks until it can strike again.
    pub cooldown: i32,
    pub stunned: i32,
    pub mana: i32,
    /// For each of its kind's spells.
    pub spell_cooldowns: [i32; 2],
    pub load: Option<Load>,
    /// The ticks spent on the load that it gathers, on its own building, or on its queue's first.
    pub progress: i32,
    pub unfinished: bool,
    pub queue: Vec<Kind>,
    pub rally: Option<Point>,
    pub seen_by: Seats,
    /// The seats that have ever seen it. They walk round it, if it is a building.
    pub known_to: Seats,
}

impl Kind {
    /// As JSON has it, such as `hfoo`.
    pub fn code(self) -> String {
        serde_json::to_string(&self).unwrap_or_default().replace('"', "")
    }
}

impl Unit {
    pub fn new(id: Id, kind: Kind, owner: u8, at: Point, hp: i32) -> Self {
        Self {
            id,
            kind,
            owner,
            at,
            hp,
            hp_max: hp,
            order: IDLE,
            detour: None,
            stalled: 0,
            cooldown: 0,
            stunned: 0,
            mana: kind.stats().mana,
            spell_cooldowns: [0; 2],
            load: None,
            progress: 0,
            unfinished: false,
            queue: Vec::new(),
            rally: None,
            seen_by: Seats::default(),
            known_to: Seats::default(),
        }
    }

    pub fn stats(&self) -> &'static Stats {
        self.kind.stats()
    }

    pub fn square(&self) -> Square {
        Square { centre: self.at, half: self.kind.half() }
    }

    pub fn is_finished(&self, role: Role) -> bool {
        self.kind.is(role) && !self.unfinished
    }

    /// Whether `owner` may aim at it. Creeps need no sight.
    pub fn is_foe_of(&self, owner: u8) -> bool {
        self.owner != owner && (owner == NEUTRAL || self.seen_by.has(owner))
    }

    /// What a building's `progress` goes towards: itself, or the first in its queue.
    pub fn making(&self) -> Option<Kind> {
        if self.unfinished { Some(self.kind) } else { self.queue.first().copied() }
    }

    /// How far on it is with what it is [`making`](Self::making).
    pub fn percent_made(&self) -> Option<i32> {
        self.making().map(|kind| self.progress * 100 / kind.stats().ticks.max(1))
    }

    /// The site that it has paid for and is walking to.
    pub fn site(&self) -> Option<Square> {
        let Order::Build { kind, site } = self.order else { return None };
        Some(Square { centre: site, half: kind.half() })
    }

    /// The cooldown of `spell`, which must be one of its own.
    pub fn cooling(&mut self, spell: Spell) -> &mut i32 {
        let slot = self.stats().spells.iter().position(|&own| own == spell);
        &mut self.spell_cooldowns[slot.unwrap_or(0)]
    }

    pub fn heal(&mut self, points: i32) {
        self.hp = self.hp_max.min(self.hp + points);
    }
}
