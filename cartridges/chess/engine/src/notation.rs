//! A move in UCI's notation, such as `e2e4` or `e7e8q`.

use std::fmt;

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, File, Move, Piece, Rank, Square};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The text of a move. The fifth byte is a promotion's letter, or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uci([u8; 5]);

impl Uci {
    /// `cozy-chess` has the king take its own rook to castle, as UCI does only in Chess960.
    pub fn of(position: &Board, legal: Move, chess960: bool) -> Self {
        let Move { from, to, promotion } = legal;
        if !chess960 && position.colors(position.side_to_move()).has(to) {
            let text = display_uci_move(position, legal).to_string();
            return Self::parse(&text).expect("cozy-chess writes UCI's notation");
        }
        let file = |square: Square| b'a' + square.file() as u8;
        let rank = |square: Square| b'1' + square.rank() as u8;
        let letter = promotion.map_or(0, |piece: Piece| char::from(piece) as u8);
        Self([file(from), rank(from), file(to), rank(to), letter])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let bytes = match *text.as_bytes() {
            [a, b, c, d] => [a, b, c, d, 0],
            [a, b, c, d, letter @ (b'q' | b'r' | b'b' | b'n')] => [a, b, c, d, letter],
            _ => return None,
        };
        matches!(bytes, [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', _])
            .then_some(Self(bytes))
    }

    pub fn origin(self) -> Square {
        self.square(0)
    }

    pub fn destination(self) -> Square {
        self.square(2)
    }

    /// The letter of the piece that a pawn becomes.
    pub fn promotion(self) -> Option<u8> {
        Some(self.0[4]).filter(|&letter| letter != 0)
    }

    fn square(self, at: usize) -> Square {
        let (file, rank) = (self.0[at] - b'a', self.0[at + 1] - b'1');
        Square::new(File::index(file.into()), Rank::index(rank.into()))
    }

    fn as_str(&self) -> &str {
        let length = if self.0[4] == 0 { 4 } else { 5 };
        str::from_utf8(&self.0[..length]).expect("a move's text is ASCII")
    }
}

impl fmt::Display for Uci {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl Serialize for Uci {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Uci {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Text;
        impl de::Visitor<'_> for Text {
            type Value = Uci;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a move in UCI's notation, such as e2e4")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Uci, E> {
                Uci::parse(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }
        from.deserialize_str(Text)
    }
}
