//! Writes `status`, `units`, `targets` and `mines`. `COLUMNS` in `_columns.py` names the columns.

use leitai_kit::encoding::ratio;

use super::sighting::{Foe, KnownMine, Sighting};
use crate::geometry::Point;
use crate::numbers::{Kind, MAX_FOOD, MAX_QUEUE};
use crate::stats::{Race, Role};
use crate::unit::{Order, Source, Unit};
use crate::world::World;

/// The roles that have a column, which are all but the creep's.
const ROLES: usize = Role::Creep as usize;
const DOINGS: usize = 9;

pub const STATUS_COLUMNS: usize = 5;
pub const UNIT_COLUMNS: usize = 6 + ROLES + DOINGS + 5;
pub const TARGET_COLUMNS: usize = 6 + ROLES + 4;
pub const MINE_COLUMNS: usize = 6;

/// The bits of 1 as a `float32`.
const ONE: u32 = 0x3f80_0000;

/// How many rows were last written, and so may need clearing.
#[derive(Default)]
pub struct Tables {
    units: usize,
    targets: usize,
}

impl Tables {
    pub fn write(&mut self, world: &World, seen: &Sighting, out: [&mut [u8]; 4]) {
        let [mut status, mut units, mut targets, mut mines] = out.map(Writer);
        let (seat, [used, given]) = (world.seat(seen.seat), seen.food);
        status.put([share(seat.gold, 2000), share(seat.lumber, 2000)]);
        status.put([share(used, MAX_FOOD), share(given, MAX_FOOD), flag(seat.race == Race::Orc)]);

        seen.own(world).for_each(|unit| units.unit(seen, unit));
        let rows = seen.own(world).count();
        units.clear(self.units.saturating_sub(rows) * UNIT_COLUMNS);
        self.units = rows;

        seen.targets().iter().for_each(|foe| targets.target(seen, foe));
        targets.clear(self.targets.saturating_sub(seen.targets().len()) * TARGET_COLUMNS);
        self.targets = seen.targets().len();

        seen.mine_rows().for_each(|mine| mines.mine(world, seen, mine));
    }
}

/// What is left to write of a table.
struct Writer<'a>(&'a mut [u8]);

impl Writer<'_> {
    fn unit(&mut self, seen: &Sighting, unit: &Unit) {
        let stats = unit.stats();
        self.place(seen, unit.at);
        self.put([share(unit.hp, unit.hp_max), flag(unit.unfinished), flag(unit.stunned > 0)]);
        self.role(unit.kind);
        self.one_hot::<DOINGS>(doing(unit.order));
        self.put([
            flag(unit.load.is_some()),
            share(unit.cooldown, stats.cooldown.max(1)),
            share(unit.mana, stats.mana.max(1)),
            share(unit.queue.len() as i32, MAX_QUEUE),
            share(unit.percent_made().unwrap_or(0), 100),
        ]);
    }

    /// A seat is not told another's handicap, so hit points are a share of the kind's.
    fn target(&mut self, seen: &Sighting, foe: &Foe) {
        let stats = foe.kind.stats();
        self.place(seen, foe.at);
        self.put([share(foe.hp, stats.hp), flag(foe.unfinished), flag(foe.stunned)]);
        self.role(foe.kind);
        let (is_creep, is_orc) = (stats.role == Role::Creep, stats.race == Some(Race::Orc));
        self.put([is_creep, is_orc, foe.asleep, foe.in_sight].map(flag));
    }

    fn mine(&mut self, world: &World, seen: &Sighting, mine: &KnownMine) {
        if !mine.may_have_gold() {
            return self.clear(MINE_COLUMNS);
        }
        let digging = Order::Gather(Source::Mine(mine.index));
        let miners = seen.own(world).filter(|unit| unit.order == digging).count() as i32;
        self.place(seen, mine.at);
        self.put([flag(mine.gold.is_some()), share(mine.gold.unwrap_or(0), 20_000)]);
        self.put([share(miners, 10)]);
    }

    /// The columns `present`, `x` and `y`.
    fn place(&mut self, seen: &Sighting, at: Point) {
        let (Point { x, y }, scale) = (seen.perspective.place(at), seen.perspective.scale());
        self.put([ONE, share(x, scale), share(y, scale)]);
    }

    fn role(&mut self, kind: Kind) {
        self.one_hot::<ROLES>(kind.stats().role as usize);
    }

    fn one_hot<const N: usize>(&mut self, column: usize) {
        self.put::<N>(std::array::from_fn(|each| flag(each == column)));
    }

    fn put<const N: usize>(&mut self, floats: [u32; N]) {
        self.take(N).copy_from_slice(floats.map(u32::to_le_bytes).as_flattened());
    }

    fn clear(&mut self, floats: usize) {
        self.take(floats).fill(0);
    }

    fn take(&mut self, floats: usize) -> &mut [u8] {
        self.0.split_off_mut(..4 * floats).expect("a table has room for its rows")
    }
}

/// Its column, from `idle` to `cast`.
fn doing(order: Order) -> usize {
    match order {
        Order::Idle { .. } | Order::Guard { .. } => 0,
        Order::Move(_) => 1,
        Order::AttackMove(_) | Order::Attack { .. } => 2,
        Order::Hold => 3,
        Order::Gather(Source::Mine(_)) => 4,
        Order::Gather(Source::Tree(_)) => 5,
        Order::Build { .. } => 6,
        Order::Repair(_) => 7,
        Order::Cast { .. } => 8,
    }
}

/// The bits of `part / whole`, kept from -1 to 1.
fn share(part: i32, whole: i32) -> u32 {
    ratio(part.clamp(-whole, whole), whole)
}

fn flag(is_set: bool) -> u32 {
    if is_set { ONE } else { 0 }
}
