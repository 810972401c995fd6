//! Writes a seat's arrays and decodes its choice, for the learning environments.
//!
//! It must agree exactly with `leitai_chess.encoding`, whose `PLANES` names the planes.

use cozy_chess::{Board, Color, Piece, Rank, Square};
use leitai_kit::encoding::{Array, Arrays, Choices, Dtype, Tally};
use leitai_kit::{Context, Encoding, Game};

use crate::action::Action;
use crate::choices;
use crate::fen::en_passant_target;
use crate::game::{Chess, repetition_key};
use crate::notation::Uci;
use crate::opening::Opening;

const CASTLING: usize = 2 * Piece::NUM;
const EN_PASSANT: usize = CASTLING + 1;
const BLACK: usize = CASTLING + 2;
const HALFMOVES: usize = CASTLING + 3;
const REPETITIONS: usize = CASTLING + 4;
const PLANES: usize = CASTLING + 5;

const CAPTURES: usize = 0;
const CHECKS: usize = 1;
const MATERIAL: usize = 0;
/// In centipawns, from the pawn to the king.
const VALUES: [u32; Piece::NUM] = [100, 300, 320, 500, 900, 0];

#[derive(Default)]
pub struct SeatMemory {
    /// The positions of its views that could still recur.
    seen: Vec<u64>,
    /// The legal moves of its last view, each with its choice.
    legal: Vec<(usize, Uci)>,
}

impl Encoding for Chess {
    const EVENTS: &'static [&'static str] = &["captures", "checks"];
    const COUNTS: &'static [&'static str] = &["material"];

    type SeatMemory = SeatMemory;

    fn arrays(_: &Opening) -> Vec<Array> {
        vec![
            Array::new("observation", Dtype::Int8, &[PLANES, Rank::NUM, Rank::NUM]),
            Array::new("action_mask", Dtype::Int8, &[choices::COUNT]),
        ]
    }

    fn seat_memory(&self, _: Context<Self>, _: usize) -> SeatMemory {
        SeatMemory::default()
    }

    fn encode(&self, _: Context<Self>, _: usize, memory: &mut SeatMemory, out: Arrays) {
        let [observation, mask] = out.split();
        let (planes, _) = observation.as_chunks_mut();
        draw(&self.position, planes);
        planes[REPETITIONS].fill(memory.repetitions(&self.position));

        memory.legal.drain(..).for_each(|(choice, _)| mask[choice] = 0);
        let mover = self.position.side_to_move();
        memory.legal.extend(self.legal().into_iter().map(|uci| (choices::of(uci, mover), uci)));
        memory.legal.iter().for_each(|&(choice, _)| mask[choice] = 1);
    }

    fn decode(
        &self,
        _: Context<Self>,
        _: usize,
        memory: &SeatMemory,
        choices: &mut Choices,
    ) -> Option<Action> {
        let choice = choices.at(0);
        let legal = memory.legal.iter().find(|&&(each, _)| each == choice);
        Some(legal.map_or(Action::Barred(choice), |&(_, uci)| Action::Move(uci)))
    }

    fn step_counting(&mut self, at: Context<Self>, all: Vec<Option<Action>>, mut events: Tally) {
        let (mover, pieces) = (self.position.side_to_move(), self.position.occupied().len());
        if self.step(at, all).played.is_some() {
            events.add(mover as usize, CAPTURES, pieces - self.position.occupied().len());
            events.add(mover as usize, CHECKS, !self.position.checkers().is_empty());
        }
    }

    fn count(&self, _: Context<Self>, mut counts: Tally) {
        for side in Color::ALL {
            for (piece, value) in Piece::ALL.into_iter().zip(VALUES) {
                let pieces = self.position.colored_pieces(side, piece).len();
                counts.add(side as usize, MATERIAL, pieces * value);
            }
        }
    }
}

impl SeatMemory {
    /// Notes a position, and returns how often the seat has had it before, up to 2.
    fn repetitions(&mut self, position: &Board) -> u8 {
        // A capture or a pawn move has come since its last view.
        if position.halfmove_clock() < 2 {
            self.seen.clear();
        }
        let key = repetition_key(position);
        let before = self.seen.iter().filter(|&&each| each == key).count();
        self.seen.push(key);
        before.min(2) as u8
    }
}

/// Fills in the planes that a position gives.
fn draw(position: &Board, planes: &mut [[u8; Square::NUM]]) {
    let mover = position.side_to_move();
    planes[..BLACK].as_flattened_mut().fill(0);
    let mut mark = |plane: usize, square| planes[plane][choices::cell(square, mover)] = 1;
    for (side, first_plane) in [(mover, 0), (!mover, Piece::NUM)] {
        for piece in Piece::ALL {
            for square in position.colored_pieces(side, piece) {
                mark(first_plane + piece as usize, square);
            }
        }
        let rights = position.castle_rights(side);
        for file in [rights.short, rights.long].into_iter().flatten() {
            mark(CASTLING, Square::new(file, Rank::First.relative_to(side)));
        }
    }
    if let Some(square) = en_passant_target(position) {
        mark(EN_PASSANT, square);
    }
    planes[BLACK].fill((mover == Color::Black).into());
    planes[HALFMOVES].fill(position.halfmove_clock().min(100));
}
