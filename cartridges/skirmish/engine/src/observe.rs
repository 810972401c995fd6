//! Builds the view that one seat is sent.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::Serialize;

use crate::board::Board;
use crate::command::{Command, Verb};
use crate::creeps::is_asleep;
use crate::geometry::Point;
use crate::ids::Id;
use crate::numbers::{Kind, Spell};
use crate::stats::Race;
use crate::unit::{Load, NEUTRAL, Order, Source, Unit};
use crate::world::{Refusal, World};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    race: Race,
    res: Resources,
    units: Vec<Shown>,
    visible_enemies: Vec<Shown>,
    neutrals: Vec<Neutral>,
    errors: Vec<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    starts: Option<Vec<Point>>,
}

#[derive(Serialize)]
pub struct Resources {
    gold: i32,
    lumber: i32,
    food: [i32; 2],
}

/// A unit in JSON. What is absent, zero or false is left out.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    id: Id,
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<u8>,
    x: i32,
    y: i32,
    hp: i32,
    #[serde(skip_serializing_if = "Not::not")]
    unfinished: bool,
    #[serde(skip_serializing_if = "Not::not")]
    asleep: bool,
    #[serde(skip_serializing_if = "is_zero")]
    stunned: i32,
    #[serde(flatten)]
    private: Option<Private>,
}

/// What only a unit's own seat is told.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Private {
    hp_max: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<Command>,
    #[serde(skip_serializing_if = "Option::is_none")]
    load: Option<Load>,
    #[serde(skip_serializing_if = "is_zero")]
    cooldown: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    mana: Option<i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    cooldowns: BTreeMap<Spell, i32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queue: Vec<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rally: Option<Point>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Neutral {
    Source(ShownSource),
    Creep(Shown),
}

#[derive(Serialize)]
pub struct ShownSource {
    id: Id,
    #[serde(rename = "type")]
    kind: &'static str,
    x: i32,
    y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    gold: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lumber: Option<i32>,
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
            neutrals: sources.chain(foes_that(true).map(Neutral::Creep)).collect(),
            errors: world.seat(seat).errors.clone(),
            terrain: is_first.then(|| board.terrain()),
            starts: is_first.then(|| board.starts.clone()),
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
            Source::Mine(_) => Self { id, kind: "ngol", x, y, gold: left, lumber: None },
            Source::Tree(_) => Self { id, kind: "tree", x, y, gold: None, lumber: left },
        }
    }
}

impl Shown {
    fn public(world: &World, unit: &Unit) -> Self {
        let Unit { id, kind, owner, at: Point { x, y }, hp, unfinished, stunned, .. } = *unit;
        let (owner, asleep) = ((owner != NEUTRAL).then_some(owner), is_asleep(world, unit));
        Self { id, kind, owner, x, y, hp, unfinished, asleep, stunned, private: None }
    }

    pub fn whole(world: &World, unit: &Unit) -> Self {
        let stats = unit.stats();
        let making = if unit.unfinished { Some(&unit.kind) } else { unit.queue.first() };
        let private = Private {
            hp_max: unit.hp_max,
            order: spelled(world, unit.order),
            load: unit.load,
            cooldown: unit.cooldown,
            mana: (stats.mana > 0).then_some(unit.mana),
            cooldowns: stats.spells.iter().copied().zip(unit.spell_cooldowns).collect(),
            queue: unit.queue.clone(),
            progress: making.map(|kind| unit.progress * 100 / kind.stats().ticks.max(1)),
            rally: unit.rally,
        };
        Self { private: Some(private), ..Self::public(world, unit) }
    }
}

/// An order as a bot would give it.
fn spelled(world: &World, order: Order) -> Option<Command> {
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
