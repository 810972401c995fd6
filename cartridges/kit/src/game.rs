//! The trait that the author of a Rust game implements.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Random, Result, Value, json};

/// What never changes in a match. A wave packs each distinct board once, by its serde impls.
pub trait Board: Serialize + DeserializeOwned {
    /// Reads and validates a board file. [`parse`](crate::parse) names a mistyped field.
    fn read(file: &str) -> Result<Self>;

    /// The board as a file that [`read`](Self::read) accepts.
    fn file(&self) -> impl Serialize;

    fn id(&self) -> &str;

    fn seats(&self) -> usize;

    /// As [`Game::is_sound`].
    fn is_sound(&self) -> bool {
        true
    }
}

/// One match's state, and the rules that change it.
///
/// The state is packed by its serde impls in a format that has no field names, so it cannot use
/// `flatten`, `untagged` or `skip_serializing_if`. Use integers only, and no `HashMap`.
pub trait Game: Serialize + DeserializeOwned {
    /// The plugin's name, as in `plugin.toml`.
    const NAME: &'static str;
    const LIMITS: Limits;

    type Board: Board;
    /// One seat's choices for a match, or [`NoOptions`]. A seat that makes none gives `{}`.
    type SeatOptions: DeserializeOwned;
    /// What a bot sends. Silence, and JSON of another shape, become the default.
    /// Wrap a part in [`Lenient`](crate::Lenient) so that a bad one does not spoil the rest.
    type Action: DeserializeOwned + Default;
    /// What a replay needs to repeat one step: a struct, with no field named `m` or `t`.
    type Delta: Serialize + DeserializeOwned;
    /// What frames need and play does not, or `()`. It is packed into checkpoints only.
    type Memory: Serialize + DeserializeOwned + Default;

    /// Starts a match. Keep `random` in the state to draw from it later.
    fn worldgen(board: &Self::Board, options: &[Self::SeatOptions], random: Random)
    -> Result<Self>;

    /// All that `seat` may know.
    fn observe(&self, at: Context<Self>, seat: usize) -> impl Serialize;

    /// Plays one turn. There is an action for every seat.
    fn step(&mut self, at: Context<Self>, actions: Vec<Self::Action>) -> Self::Delta;

    /// How the seats stand. Giving a reason ends the match.
    fn finish(&self, at: Context<Self>) -> Standing;

    /// Repeats the step that gave `delta`, which comes from a file and may be anything.
    fn replay(
        &mut self,
        at: Context<Self>,
        memory: &mut Self::Memory,
        delta: Self::Delta,
    ) -> Result<()>;

    /// All that a viewer draws for this turn.
    fn frame(&self, at: Context<Self>, memory: &Self::Memory) -> impl Serialize;

    /// Whether `seat` gets a view and acts this turn. Say no to take turns, or to put it out.
    fn asks(&self, _at: Context<Self>, _seat: usize) -> bool {
        true
    }

    /// Keys for `cartridge.json` besides `limits`, such as `action_schema`, as an object.
    fn describe() -> Value {
        json!({})
    }

    /// Whether an unpacked state (with a checkpoint's memory) is safe to play. A checksum has
    /// already caught damage; this keeps a forged state from indexing out of bounds.
    fn is_sound(&self, _at: Context<Self>, _memory: Option<&Self::Memory>) -> bool {
        true
    }
}

/// What the kit keeps for a match.
pub struct Context<'a, G: Game> {
    pub board: &'a G::Board,
    /// How many turns have been played. During a step, not counting that one.
    pub turn: u32,
    pub max_turns: u32,
}

impl<G: Game> Clone for Context<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Context<'_, G> {}

#[derive(Debug, PartialEq, Eq)]
pub struct Standing {
    /// From 1, and may tie.
    pub ranks: Vec<u32>,
    pub scores: Vec<i64>,
    /// Why the match is over. At `max_turns`, none becomes `turn_limit`.
    pub reason: Option<&'static str>,
}

/// Ranks seats by `merits`, highest first. Equals share a rank, and the next ones are skipped.
pub fn ranks_by<T: Ord>(merits: &[T]) -> Vec<u32> {
    let rank = |own| 1 + merits.iter().filter(|&other| other > own).count() as u32;
    merits.iter().map(rank).collect()
}

/// The seat options of a game that has none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoOptions {}

/// `limits` in `cartridge.json`. Start from [`Limits::new`].
#[derive(Serialize)]
pub struct Limits {
    /// The length of a match for which the caller gives none.
    pub max_turns: u32,
    pub turn_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_bank_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strikes: Option<u32>,
    pub boards: BoardLimits,
}

impl Limits {
    pub const fn new(max_turns: u32, turn_ms: u32, boards: BoardLimits) -> Self {
        Self { max_turns, turn_ms, tick_ms: None, time_bank_ms: None, strikes: None, boards }
    }
}

/// The boards that a season may use. Ranges are `[least, most]`; the last two are for grids.
#[derive(Serialize)]
pub struct BoardLimits {
    pub players: [u32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells_max: Option<u32>,
}
