//! Resolves attacks and spells, which all land at once, and the deaths that follow.

use serde::{Deserialize, Serialize};

use crate::creeps;
use crate::geometry::Point;
use crate::ids::Id;
use crate::intent::Intent;
use crate::numbers::{Kind, Spell};
use crate::unit::{IDLE, Load, Order, Seats, Unit};
use crate::world::{Ruin, World};

/// What each jump of a spell keeps of the last one's damage.
const JUMP_PERCENT: i32 = 80;

#[derive(Clone, Serialize, Deserialize)]
pub struct Hit {
    pub by: Id,
    /// The owner of `by`.
    pub owner: u8,
    pub target: Id,
    pub damage: i32,
    pub spell: Option<Spell>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cast {
    pub by: Id,
    pub spell: Spell,
    pub at: Point,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Death {
    pub id: Id,
    pub kind: Kind,
    pub owner: u8,
    pub at: Point,
}

/// What happened in a tick, beyond what the world shows after it.
#[derive(Default, Serialize, Deserialize)]
pub struct Events {
    pub hits: Vec<Hit>,
    pub casts: Vec<Cast>,
    pub deaths: Vec<Death>,
    /// Each load that reached a hall, with its seat. No frame shows them.
    #[serde(skip)]
    pub deliveries: Vec<(u8, Load)>,
}

impl Events {
    /// The owners of all that hit `target`.
    pub fn attackers_of(&self, target: Id) -> Seats {
        let hits = self.hits.iter().filter(|hit| hit.target == target);
        hits.fold(Seats::default(), |seats, hit| seats.with(hit.owner))
    }
}

pub fn fight(world: &mut World, intents: &[Intent], events: &mut Events) {
    for (index, &intent) in intents.iter().enumerate() {
        match intent {
            Intent::Strike(foe) if world.units[index].cooldown == 0 => {
                let stats = world.units[index].stats();
                world.units[index].cooldown = stats.cooldown;
                let is_siege = world.units[foe].kind.is_building();
                let damage = if is_siege { stats.siege } else { stats.damage };
                events.hits.push(hit(world, index, foe, damage, None));
            }
            Intent::Cast { spell, target, at } => {
                let caster = &mut world.units[index];
                caster.mana -= spell.stats().mana;
                *caster.cooling(spell) = spell.stats().cooldown;
                events.casts.push(Cast { by: caster.id, spell, at });
                for (foe, damage) in victims(world, &world.units[index], spell, target, at) {
                    events.hits.push(hit(world, index, foe, damage, Some(spell)));
                }
                world.set_order(index, IDLE);
            }
            _ => {}
        }
    }
}

/// The hurt go on with this tick's work, and fall at its end.
fn hit(world: &mut World, by: usize, target: usize, damage: i32, spell: Option<Spell>) -> Hit {
    creeps::wake(world, target);
    let Unit { id: by, owner, .. } = world.units[by];
    let victim = &mut world.units[target];
    victim.hp -= damage;
    victim.stunned = victim.stunned.max(spell.map_or(0, |spell| spell.stats().stun));
    Hit { by, owner, target: victim.id, damage, spell }
}

/// Whom a spell hits, and how hard.
fn victims(
    world: &World,
    caster: &Unit,
    spell: Spell,
    target: Option<usize>,
    at: Point,
) -> Vec<(usize, i32)> {
    let stats = spell.stats();
    let foes_near = |centre: Point| {
        world.units.iter().enumerate().filter(move |(_, foe)| {
            foe.is_foe_of(caster.owner) && foe.square().is_within(stats.radius, centre)
        })
    };
    let Some(first) = target else {
        let damage = |foe: &Unit| if foe.kind.is_building() { stats.siege } else { stats.damage };
        let all = foes_near(at).map(|(index, foe)| (index, damage(foe)));
        return all.filter(|&(_, damage)| damage > 0).collect();
    };
    let mut chain = vec![(first, stats.damage)];
    for _ in 0..stats.jumps {
        let (last, damage) = chain[chain.len() - 1];
        let from = world.units[last].at;
        let fresh = foes_near(from).filter(|(index, foe)| {
            !foe.kind.is_building() && chain.iter().all(|(struck, _)| struck != index)
        });
        match fresh.min_by_key(|(_, foe)| (foe.square().gap2(from), world.precedence(caster, foe)))
        {
            Some((next, _)) => chain.push((next, damage * JUMP_PERCENT / 100)),
            None => break,
        }
    }
    chain
}

/// Takes the dead away, and pays for creeps.
pub fn bury(world: &mut World, events: &mut Events) {
    for index in 0..world.units.len() {
        if world.units[index].hp > 0 {
            continue;
        }
        world.set_order(index, IDLE);
        let Unit { id, kind, owner, at, seen_by, known_to, .. } = world.units[index];
        for queued in std::mem::take(&mut world.units[index].queue) {
            world.seat_mut(owner).credit(queued, 100);
        }
        if kind.is_building() {
            let square = world.units[index].square();
            world.ruins.push(Ruin { square, believed_by: known_to.without(seen_by) });
        }
        let killers = events.attackers_of(id);
        for seat in killers.each() {
            world.seat_mut(seat).gold += kind.stats().bounty / killers.each().count() as i32;
        }
        for hunter in world.units.iter_mut().filter(|unit| seen_by.has(unit.owner)) {
            if matches!(hunter.order, Order::Attack { target, .. } if target == id) {
                hunter.order = IDLE;
            }
        }
        events.deaths.push(Death { id, kind, owner, at });
    }
    world.units.retain(|unit| unit.hp > 0);
}
