//! The optional trait that makes a game fast to train on: its engine writes the arrays.

use serde::Serialize;

pub use crate::learning::choices::Choices;
pub use crate::ratio::ratio;
use crate::{Context, Game};

/// Turns a match into one seat's arrays, and that seat's choices into an action, with no JSON.
/// Export such a game with `export!(MyGame, encoding)`.
///
/// It must agree exactly with the game's encoding in Python, which has only views to go by.
pub trait Encoding: Game<Action: Serialize> {
    /// What can happen to a seat in a turn, such as `kills`.
    const EVENTS: &'static [&'static str];
    /// What a seat has after a turn, such as `units`.
    const COUNTS: &'static [&'static str];

    /// What a seat keeps from one view to the next, or `()`.
    type SeatMemory;

    /// The arrays of one view. One is `action_mask`, whose first axis is the choices.
    fn arrays(board: &Self::Board) -> Vec<Array>;

    /// Is called before the first turn.
    fn seat_memory(&self, at: Context<Self>, seat: usize) -> Self::SeatMemory;

    /// Writes the arrays, once for each view that the seat would be sent. `out` is all zeros in a
    /// new match, and after that is as the seat's last call left it.
    fn encode(&self, at: Context<Self>, seat: usize, memory: &mut Self::SeatMemory, out: Arrays);

    /// The action that the choices stand for, in the view that was last encoded.
    fn decode(
        &self,
        at: Context<Self>,
        seat: usize,
        memory: &Self::SeatMemory,
        choices: &mut Choices,
    ) -> Self::Action;

    /// For a game that declares `orders`: keeps the first `most`, and says how many are left.
    /// The referee's other checks need no code, if `decode` gives each own unit one order at most.
    fn limit_orders(_action: &mut Self::Action, _most: usize) -> usize {
        0
    }

    /// Plays a turn just as [`Game::step`] does, and adds to the seats' [`Self::EVENTS`].
    fn step_counting(&mut self, at: Context<Self>, actions: Vec<Self::Action>, events: Tally);

    /// Adds to the seats' [`Self::COUNTS`], which start at 0.
    fn count(&self, at: Context<Self>, counts: Tally);
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Array {
    pub name: &'static str,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
}

/// Numbers are little-endian.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dtype {
    Int8,
    Float32,
}

impl Array {
    pub fn new(name: &'static str, dtype: Dtype, shape: &[usize]) -> Self {
        Self { name, dtype, shape: shape.to_vec() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.shape.iter().product::<usize>() * if self.dtype == Dtype::Int8 { 1 } else { 4 }
    }
}

/// Where one seat's arrays are written.
pub struct Arrays<'a> {
    /// Each array's buffer, and the size of one row of it.
    pub(crate) buffers: &'a mut [(Vec<u8>, usize)],
    pub(crate) row: usize,
}

impl<'a> Arrays<'a> {
    /// The bytes of each, in the order of [`Encoding::arrays`].
    pub fn split<const N: usize>(self) -> [&'a mut [u8]; N] {
        let buffers: &mut [_; N] = self.buffers.try_into().expect("one for each array");
        buffers.each_mut().map(|(bytes, size)| &mut bytes[self.row * *size..][..*size])
    }
}

/// A number for each seat and each name.
pub struct Tally<'a> {
    pub(crate) numbers: &'a mut [i64],
    pub(crate) stride: usize,
}

impl Tally<'_> {
    /// `name` is a place in [`Encoding::EVENTS`] or [`Encoding::COUNTS`].
    pub fn add(&mut self, seat: impl Into<usize>, name: usize, amount: impl Into<i64>) {
        self.numbers[seat.into() * self.stride + name] += amount.into();
    }
}
