//! Plays one tick, running its phases in the order of the rules.

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::combat::{self, Events};
use crate::command::Command;
use crate::numbers::{HEAL_TICKS, MANA_TICKS, Reason};
use crate::obey::obey;
use crate::world::{Refusal, World};
use crate::{building, creeps, ending, gathering, intent, sight, walking};

/// What a sleeping creep regains on each tick.
pub const SLEEP_HEALING: i32 = 3;

/// The orders that were obeyed, by seat, which are all that a replay needs.
#[derive(Serialize, Deserialize)]
pub struct Delta {
    pub orders: Vec<Vec<Command>>,
}

/// Plays tick number `tick`. An order that could not be read is `None`.
pub fn play(
    world: &mut World,
    board: &Board,
    tick: u32,
    actions: Vec<Vec<Option<Command>>>,
) -> (Delta, Events) {
    let orders = actions.into_iter().zip(0..).map(|(all, seat)| hear(world, board, seat, all));
    let delta = Delta { orders: orders.collect() };
    let mut events = Events::default();
    combat::bury(world, &mut events);
    creeps::keep_watch(world, board);

    let decided: Vec<_> = world.units.iter().map(|unit| intent::decide(world, unit)).collect();
    let (orders, intents): (Vec<_>, Vec<_>) = decided.into_iter().unzip();
    world.units.iter_mut().zip(orders).for_each(|(unit, order)| unit.order = order);
    recover(world, tick);
    combat::fight(world, &intents, &mut events);
    walking::walk(world, board, &intents);
    gathering::gather(world, &intents, &mut events);
    building::mend(world, &intents);
    building::found(world, board, &intents);
    building::train(world, board);

    combat::bury(world, &mut events);
    ending::put_out(world, tick);
    combat::bury(world, &mut events);
    sight::look(world);
    (delta, events)
}

fn hear(world: &mut World, board: &Board, seat: u8, action: Vec<Option<Command>>) -> Vec<Command> {
    world.seat_mut(seat).errors.clear();
    let mut obeyed = Vec::new();
    for (index, command) in action.into_iter().enumerate() {
        match command.ok_or(Reason::BadOrder).and_then(|command| obey(world, board, seat, command))
        {
            Ok(()) => obeyed.extend(command),
            Err(reason) => {
                let unit = command.and_then(|command| command.unit);
                world.seat_mut(seat).refuse(Refusal { index: Some(index), unit, reason });
            }
        }
    }
    obeyed
}

fn recover(world: &mut World, tick: u32) {
    let every = |ticks: i32| i32::from(tick.is_multiple_of(ticks as u32));
    for index in 0..world.units.len() {
        let is_asleep = creeps::is_asleep(world, &world.units[index]);
        let unit = &mut world.units[index];
        let [first, second] = &mut unit.spell_cooldowns;
        for timer in [&mut unit.cooldown, &mut unit.stunned, first, second] {
            *timer = 0.max(*timer - 1);
        }
        unit.mana = unit.stats().mana.min(unit.mana + every(MANA_TICKS));
        if !unit.kind.is_building() {
            unit.heal(if is_asleep { SLEEP_HEALING } else { every(HEAL_TICKS) });
        }
    }
}
