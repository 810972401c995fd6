//! The view that one seat is sent. The forward model reads it back into the same types.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::command::{Command, Verb};
use crate::creeps::is_asleep;
use crate::geometry::Point;
use crate::ids::Id;
use crate::numbers::{Kind, Spell};
use crate::stats::Race;
use crate::unit::{Load, NEUTRAL, Order, Source, Unit};
use crate::world::{Refusal, World};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub race: Race,
    pub res: Resources,
    pub units: Vec<Shown>,
    pub visible_enemies: Vec<Shown>,
    pub neutrals: Vec<Neutral>,
    pub errors: Vec<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<Vec<Point>>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub scenario: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Resources {
    pub gold: i32,
    pub lumber: i32,
    pub food: [i32; 2],
}

/// A unit in JSON. What is absent, zero or false is left out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Shown {
    pub id: Id,
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<u8>,
    pub x: i32,
    pub y: i32,
    pub hp: i32,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unfinished: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub asleep: bool,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub stunned: i32,

    // Only a unit's own seat is told the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hp_max: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Command>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load: Option<Load>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cooldown: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mana: Option<i32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cooldowns: BTreeMap<Spell, i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queue: Vec<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<i32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub worked: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rally: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<Point>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "AnyNeutral")]
pub enum Neutral {
    Source(ShownSource),
    Creep(Box<Shown>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum SourceKind {
    #[serde(rename = "ngol")]
    Mine,
    #[serde(rename = "tree")]
    Tree,
}

#[derive(PartialEq, Serialize)]
pub struct ShownSource {
    pub id: Id,
    #[serde(rename = "type")]
    pub kind: SourceKind,
    pub x: i32,
    pub y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gold: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lumber: Option<i32>,
}

/// The keys of every kind of neutral. Reading an untagged enum would copy each one first.
#[derive(Deserialize)]
struct AnyNeutral {
    id: Id,
    #[serde(rename = "type")]
    code: String,
    x: i32,
    y: i32,
    gold: Option<i32>,
    lumber: Option<i32>,
    #[serde(default)]
    hp: i32,
    #[serde(default)]
    asleep: bool,
    #[serde(default)]
    stunned: i32,
}

impl TryFrom<AnyNeutral> for Neutral {
    type Error = serde::de::value::Error;

    fn try_from(any: AnyNeutral) -> Result<Self, Self::Error> {
        let AnyNeutral { id, code, x, y, gold, lumber, hp, asleep, stunned } = any;
        let kind = match code.as_str() {
            "ngol" => SourceKind::Mine,
            "tree" => SourceKind::Tree,
            creep => {
                let kind = Kind::deserialize(StrDeserializer::<Self::Error>::new(creep))?;
                let creep = Shown::new(id, kind, NEUTRAL, Point { x, y }, hp);
                return Ok(Self::Creep(Box::new(Shown { asleep, stunned, ..creep })));
            }
        };
        Ok(Self::Source(ShownSource { id, kind, x, y, gold, lumber }))
    }
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

impl View {
    pub fn new(world: &World, board: &Board, seat: u8, is_first: bool) -> Self {
        // In order of id: the order of age would tell which were made in between.
        let mut foes: Vec<_> = world.units.iter().filter(|unit| unit.is_foe_of(seat)).collect();
        foes.sort_unstable_by_key(|unit| unit.id);
        let foes_that = |are_creeps: bool| {
            let those = foes.iter().filter(move |unit| (unit.owner == NEUTRAL) == are_creeps);
            those.map(|unit| Shown::public(world, unit))
        };
        let sources = world.sources().filter_map(|source| {
            let deposit = world.deposit(source);
            let left = deposit.seen_by.has(seat).then_some(deposit.left);
            let is_shown = matches!(source, Source::Mine(_)) || left.is_some_and(|left| left > 0);
            is_shown.then(|| Neutral::Source(ShownSource::new(world, source, left)))
        });
        Self {
            race: world.seat(seat).race,
            res: Resources::new(world, seat),
            units: world.units_of(seat).map(|unit| Shown::whole(world, unit)).collect(),
            visible_enemies: foes_that(false).collect(),
            neutrals: sources.chain(foes_that(true).map(Box::new).map(Neutral::Creep)).collect(),
            errors: world.seat(seat).errors.clone(),
            terrain: is_first.then(|| board.terrain()),
            starts: is_first.then(|| board.starts.clone()),
            scenario: is_first && board.scenario.is_some(),
        }
    }
}

impl Resources {
    pub fn new(world: &World, seat: u8) -> Self {
        Self {
            gold: world.seat(seat).gold,
            lumber: world.seat(seat).lumber,
            food: world.food(seat),
        }
    }
}

impl ShownSource {
    pub fn new(world: &World, source: Source, left: Option<i32>) -> Self {
        let (id, Point { x, y }) = (world.id_of(source), world.deposit(source).at);
        match source {
            Source::Mine(_) => Self { id, kind: SourceKind::Mine, x, y, gold: left, lumber: None },
            Source::Tree(_) => Self { id, kind: SourceKind::Tree, x, y, gold: None, lumber: left },
        }
    }
}

impl Shown {
    fn new(id: Id, kind: Kind, owner: u8, Point { x, y }: Point, hp: i32) -> Self {
        Self {
            id,
            kind,
            owner: (owner != NEUTRAL).then_some(owner),
            x,
            y,
            hp,
            unfinished: false,
            asleep: false,
            stunned: 0,
            hp_max: None,
            order: None,
            load: None,
            cooldown: 0,
            mana: None,
            cooldowns: BTreeMap::new(),
            queue: Vec::new(),
            progress: None,
            worked: 0,
            rally: None,
            post: None,
        }
    }

    pub fn public(world: &World, unit: &Unit) -> Self {
        let Unit { id, kind, owner, at, hp, unfinished, stunned, .. } = *unit;
        let asleep = is_asleep(world, unit);
        Self { unfinished, asleep, stunned, ..Self::new(id, kind, owner, at, hp) }
    }

    pub fn whole(world: &World, unit: &Unit) -> Self {
        let stats = unit.stats();
        Self {
            hp_max: Some(unit.hp_max),
            order: spelled(world, unit.order),
            load: unit.load,
            cooldown: unit.cooldown,
            mana: (stats.mana > 0).then_some(unit.mana),
            cooldowns: stats.spells.iter().copied().zip(unit.spell_cooldowns).collect(),
            queue: unit.queue.clone(),
            progress: unit.percent_made(),
            worked: unit.progress,
            rally: unit.rally,
            post: if let Order::Idle { post } = unit.order { post } else { None },
            ..Self::public(world, unit)
        }
    }
}

/// An order as a bot would give it.
pub fn spelled(world: &World, order: Order) -> Option<Command> {
    let new = Command::new;
    Some(match order {
        Order::Idle { .. } | Order::Guard { .. } => return None,
        Order::Hold => new(Verb::Hold),
        Order::Move(to) => new(Verb::Move).at(to),
        Order::AttackMove(to) => new(Verb::Attack).at(to),
        Order::Attack { target, .. } => new(Verb::Attack).on(target),
        Order::Gather(source) => new(Verb::Gather).on(world.id_of(source)),
        Order::Build { kind, site } => Command { code: Some(kind), ..new(Verb::Build).at(site) },
        Order::Repair(target) => new(Verb::Repair).on(target),
        Order::Cast { spell, target, at } => {
            let cast = Command { spell: Some(spell), target, ..new(Verb::Cast) };
            at.map_or(cast, |point| cast.at(point))
        }
    })
}
