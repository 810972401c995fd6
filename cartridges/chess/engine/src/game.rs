//! The state of a game: its position, its moves so far, and how it ended.

use cozy_chess::{Board, Color, Move};
use serde::{Deserialize, Serialize};

use crate::notation::Uci;
use crate::{dead, fen};

#[derive(Clone, Serialize, Deserialize)]
pub struct Chess {
    #[serde(with = "fen::packed")]
    pub position: Board,
    pub chess960: bool,
    /// Every move since the starting position, those of the opening included.
    pub moves: Vec<Uci>,
    /// The `repetition_key` of each position since the last capture or pawn move, and of this one.
    keys: Vec<u64>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Checkmate,
    InsufficientMaterial,
    Stalemate,
    FiftyMoves,
    ThreefoldRepetition,
    DeadPosition,
    /// The side to move gave an illegal move, or none.
    Forfeit,
}

impl Ending {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::InsufficientMaterial => "insufficient_material",
            Self::Stalemate => "stalemate",
            Self::FiftyMoves => "fifty_moves",
            Self::ThreefoldRepetition => "threefold_repetition",
            Self::DeadPosition => "dead_position",
            Self::Forfeit => "forfeit",
        }
    }
}

impl Chess {
    pub fn new(position: Board, chess960: bool) -> Self {
        let keys = vec![repetition_key(&position)];
        let mut game = Self { position, chess960, moves: Vec::new(), keys, ending: None };
        game.ending = game.judge();
        game
    }

    pub fn legal(&self) -> Vec<Uci> {
        let mut legal = Vec::with_capacity(64);
        self.position.generate_moves(|moves| {
            legal.extend(moves.into_iter().map(|each| self.uci(each)));
            false
        });
        legal
    }

    /// The legal move that `legal` lists as `uci`.
    pub fn find(&self, uci: Uci) -> Option<Move> {
        let mut found = None;
        self.position.generate_moves_for(uci.origin().bitboard(), |moves| {
            found = moves.into_iter().find(|&each| self.uci(each) == uci);
            found.is_some()
        });
        found
    }

    pub fn play(&mut self, legal: Move) {
        self.moves.push(self.uci(legal));
        self.position.play_unchecked(legal);
        if self.position.halfmove_clock() == 0 {
            self.keys.clear();
        }
        self.keys.push(repetition_key(&self.position));
        self.ending = self.judge();
    }

    pub fn winner(&self) -> Option<Color> {
        matches!(self.ending?, Ending::Checkmate | Ending::Forfeit)
            .then(|| !self.position.side_to_move())
    }

    fn uci(&self, legal: Move) -> Uci {
        Uci::of(&self.position, legal, self.chess960)
    }

    /// The first ending that applies. Mate comes before every draw.
    fn judge(&self) -> Option<Ending> {
        let position = &self.position;
        let can_move = position.generate_moves(|_| true);
        let occurrences = self.keys.iter().filter(|&key| Some(key) == self.keys.last()).count();
        if !can_move && !position.checkers().is_empty() {
            Some(Ending::Checkmate)
        } else if dead::is_material_insufficient(position) {
            Some(Ending::InsufficientMaterial)
        } else if !can_move {
            Some(Ending::Stalemate)
        } else if position.halfmove_clock() >= 100 {
            Some(Ending::FiftyMoves)
        } else if occurrences >= 3 {
            Some(Ending::ThreefoldRepetition)
        } else {
            dead::is_locked(position).then_some(Ending::DeadPosition)
        }
    }
}

/// A Zobrist hash of what FIDE's article 9.2 compares: the pieces, the side to move, the castling
/// rights, and an en passant capture only if it is legal.
pub fn repetition_key(position: &Board) -> u64 {
    match fen::en_passant_target(position) {
        Some(_) => position.hash(),
        None => position.hash_without_ep(),
    }
}
