//! Turns each unit's choice into its order.

use leitai_kit::Lenient;
use leitai_kit::encoding::Choices;

use super::budget::{Budget, unserved_mines};
use super::choices::*;
use super::mask::Mask;
use super::sighting::{Foe, Sighting};
use super::sites;
use crate::board::Board;
use crate::command::{Action, Command, Verb};
use crate::geometry::{Point, Square};
use crate::numbers::{Kind, Spell};
use crate::observe::spelled;
use crate::stats::{Aim, Role};
use crate::unit::{Order, Source, Unit};
use crate::world::World;

pub fn decode(
    world: &World,
    board: &Board,
    seen: &Sighting,
    mask: &Mask,
    choices: &mut Choices,
) -> Action {
    let mut decoder = Decoder { world, board, seen, budget: mask.budget, sites: Vec::new() };
    let mut action = Action::new();
    for (row, unit) in seen.own(world).enumerate() {
        let choice = choices.at(row);
        if mask.allows(row, choice)
            && let Some(command) = decoder.command(unit, choice)
            // To repeat an order would only use up the seat's actions per minute.
            && Some(command) != spelled(world, unit.order)
        {
            action.push(Lenient(Some(Command { unit: Some(unit.id), ..command })));
        }
    }
    action
}

struct Decoder<'a> {
    world: &'a World,
    board: &'a Board,
    seen: &'a Sighting,
    /// What the earlier rows have left.
    budget: Budget,
    /// Where the earlier rows are to build.
    sites: Vec<Square>,
}

impl Decoder<'_> {
    /// The order for a choice that the mask allows, if it gives one.
    fn command(&mut self, unit: &Unit, choice: usize) -> Option<Command> {
        let (world, seen, new) = (self.world, self.seen, Command::new);
        let step = |way: usize| unit.at + seen.perspective.steps[way];
        let starts = &self.board.starts;
        let start = |seats_on: usize| starts[(usize::from(seen.seat) + seats_on) % starts.len()];
        Some(match choice {
            KEEP => return None,
            STOP => new(Verb::Stop),
            HOLD => new(Verb::Hold),
            CANCEL => new(Verb::Cancel),
            REPAIR => new(Verb::Repair).on(nearest(to_mend(world, seen), unit, |it| it.at)?.id),
            CHOP => new(Verb::Gather).on(world.id_of(self.new_tree(unit)?)),
            MOVE_HOME => new(Verb::Move).at(start(0)),
            MOVE..ADVANCE => new(Verb::Move).at(step(choice - MOVE)),
            ADVANCE..ADVANCE_START => new(Verb::Attack).at(step(choice - ADVANCE)),
            ADVANCE_START..BUILD => new(Verb::Attack).at(start(choice - ADVANCE_START)),
            BUILD..CAST => {
                self.buy(unit, *unit.stats().makes.iter().find(|&&it| buying(it) == choice)?)?
            }
            CAST..GATHER => self.cast(unit, unit.stats().spells[choice - CAST])?,
            GATHER..ATTACK => {
                let mine = seen.mine_rows().nth(choice - GATHER)?;
                new(Verb::Gather).on(world.id_of(Source::Mine(mine.index)))
            }
            _ => match &seen.targets()[choice - ATTACK] {
                foe if foe.in_sight => new(Verb::Attack).on(foe.id),
                foe => new(Verb::Attack).at(foe.at),
            },
        })
    }

    /// None if the worker is already sent to a tree in sight.
    fn new_tree(&self, worker: &Unit) -> Option<Source> {
        let trees = trees_in_sight(self.world, self.seen);
        if let Order::Gather(own @ Source::Tree(_)) = worker.order
            && trees.clone().any(|tree| tree == own)
        {
            return None;
        }
        nearest(trees, worker, |&tree| self.world.deposit(tree).at)
    }

    fn buy(&mut self, unit: &Unit, kind: Kind) -> Option<Command> {
        let is_under_way = matches!(unit.order, Order::Build { kind: own, .. } if own == kind);
        if is_under_way || !self.budget.allows(kind) {
            return None;
        }
        let command = match kind.is_building() {
            true => Command::new(Verb::Build).at(self.claim_site(unit, kind)?),
            false => Command::new(Verb::Train),
        };
        self.budget.spend(kind);
        Some(Command { code: Some(kind), ..command })
    }

    fn claim_site(&mut self, worker: &Unit, kind: Kind) -> Option<Point> {
        let (world, seen) = (self.world, self.seen);
        let near = match kind.is(Role::Hall) {
            true => nearest(unserved_mines(world, seen), worker, |mine| mine.at)?.at,
            false => worker.at,
        };
        let site = sites::nearest(world, self.board, seen, &self.sites, kind, near)?;
        self.sites.push(site);
        Some(site.centre)
    }

    fn cast(&self, hero: &Unit, spell: Spell) -> Option<Command> {
        let foe = spell_target(self.seen, hero, spell)?;
        let cast = Command { spell: Some(spell), ..Command::new(Verb::Cast) };
        Some(match spell.stats().aim {
            Aim::Unit => cast.on(foe.id),
            Aim::Point => cast.at(foe.at),
            Aim::None => cast,
        })
    }
}

pub fn trees_in_sight(world: &World, seen: &Sighting) -> impl Iterator<Item = Source> + Clone {
    let trees = world.trees.iter().enumerate();
    let in_sight = trees.filter(|(_, tree)| tree.seen_by.has(seen.seat) && tree.left > 0);
    in_sight.map(|(index, _)| Source::Tree(index))
}

/// The seat's buildings that are unfinished, or are damaged while it has gold for repairs.
pub fn to_mend<'a>(world: &'a World, seen: &Sighting) -> impl Iterator<Item = &'a Unit> {
    let has_gold = world.seat(seen.seat).gold > 0;
    let buildings = seen.own(world).filter(|unit| unit.kind.is_building());
    buildings.filter(move |it| it.unfinished || has_gold && it.hp < it.hp_max)
}

/// The nearest foe that the spell can hurt from where the hero stands. Ties go as a view lists them.
pub fn spell_target<'a>(seen: &'a Sighting, hero: &Unit, spell: Spell) -> Option<&'a Foe> {
    let stats = spell.stats();
    let reach = if stats.range > 0 { stats.range } else { stats.radius };
    let foes = seen.foes.iter().filter(|foe| stats.siege > 0 || !foe.kind.is_building());
    foes.filter(|foe| foe.is_within(reach, hero.at))
        .min_by_key(|foe| ((foe.at - hero.at).length2(), foe.kind.is(Role::Creep), foe.id))
}

/// The first of those that are nearest to `unit`.
fn nearest<T>(things: impl Iterator<Item = T>, unit: &Unit, at: impl Fn(&T) -> Point) -> Option<T> {
    things.min_by_key(|thing| (at(thing) - unit.at).length2())
}
