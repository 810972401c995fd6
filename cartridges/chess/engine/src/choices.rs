//! Numbers moves as AlphaZero does: 64 times the kind of move, plus its first square.

use cozy_chess::{Color, Square};

use crate::notation::Uci;

/// Rows down and columns right, clockwise from forward.
const DIRECTIONS: [(i32, i32); 8] =
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
const JUMPS: [(i32, i32); 8] =
    [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)];
const UNDERPROMOTIONS: &[u8] = b"nbr";

const FARTHEST: usize = 7;
const FIRST_JUMP: usize = DIRECTIONS.len() * FARTHEST;
const FIRST_UNDERPROMOTION: usize = FIRST_JUMP + JUMPS.len();
pub const COUNT: usize = (FIRST_UNDERPROMOTION + 3 * UNDERPROMOTIONS.len()) * Square::NUM;

/// The choice that stands for a legal move.
pub fn of(uci: Uci, mover: Color) -> usize {
    let [from, to] = [uci.origin(), uci.destination()].map(|square| cell(square, mover) as i32);
    let (down, right) = (to / 8 - from / 8, to % 8 - from % 8);
    let underpromotion = UNDERPROMOTIONS.iter().position(|&it| Some(it) == uci.promotion());
    let kind = if let Some(piece) = underpromotion {
        FIRST_UNDERPROMOTION + (right + 1) as usize * UNDERPROMOTIONS.len() + piece
    } else if (down * right).abs() == 2 {
        FIRST_JUMP + place_in(&JUMPS, (down, right))
    } else {
        let squares = down.abs().max(right.abs()) as usize;
        place_in(&DIRECTIONS, (down.signum(), right.signum())) * FARTHEST + squares - 1
    };
    kind * Square::NUM + from as usize
}

/// 8 times the square's row, plus its column. The mover's pawns go towards row 0.
pub fn cell(square: Square, mover: Color) -> usize {
    square.relative_to(!mover) as usize
}

fn place_in(steps: &[(i32, i32)], step: (i32, i32)) -> usize {
    steps.iter().position(|&each| each == step).expect("a legal move is of some kind")
}
