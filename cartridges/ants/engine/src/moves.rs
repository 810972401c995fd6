//! Parses each bot's action into one move for each ant.

use leitai_kit::{Error, Lenient, Result};
use serde::{Deserialize, Serialize};

use crate::world::World;

const STAY: char = '-';
/// The first four are in the order of `Grid::steps`.
pub const LETTERS: [char; 5] = ['N', 'E', 'S', 'W', STAY];

pub type Action = Vec<Lenient<char>>;

/// A turn's delta.
#[derive(Serialize, Deserialize)]
pub struct Moves {
    /// For each seat, a letter for each of its ants in row-major order.
    #[serde(rename = "a")]
    pub by_seat: Vec<String>,
}

impl Moves {
    pub fn from_actions(world: &World, actions: &[Action]) -> Self {
        let by_seat = actions.iter().zip(0..).map(|(action, seat)| {
            let letter = |ant: usize| match action.get(ant) {
                Some(&Lenient(Some(letter))) if LETTERS.contains(&letter) => letter,
                _ => STAY,
            };
            (0..world.ants_of(seat).count()).map(letter).collect()
        });
        Self { by_seat: by_seat.collect() }
    }

    /// Refuses a delta that this world cannot have given, rather than draw another match.
    pub fn check(&self, world: &World, turn: u32) -> Result<()> {
        let fits = |(letters, seat): (&String, u8)| {
            letters.len() == world.ants_of(seat).count()
                && letters.chars().all(|letter| LETTERS.contains(&letter))
        };
        if self.by_seat.len() == world.colonies.len() && self.by_seat.iter().zip(0..).all(fits) {
            return Ok(());
        }
        let message = format!(
            "Turn {turn}'s delta does not hold one move for each ant. Decode the replay \
             unchanged, with the engine that recorded it."
        );
        Err(Error::input("REPLAY_CORRUPT", message))
    }
}
