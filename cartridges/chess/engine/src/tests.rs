//! Checks that no position is wrongly called dead. `tests/cartridges/chess` has the other rules.

use std::collections::BTreeSet;

use cozy_chess::{Board, BoardBuilder, Color, File, Piece, Rank, Square};
use leitai_kit::Random;

use crate::{dead, fen};

/// Pawns face to face on most files, the kings, and perhaps a bishop, a knight or a stray pawn.
fn walled_position(random: &mut Random) -> Option<Board> {
    let mut builder = BoardBuilder::empty();
    let (mut file, base) = (random.below(2), 1 + random.below(4));
    while file < File::NUM {
        let rank = base + usize::from(random.below(4) == 0);
        for (rank, side) in [(rank, Color::White), (rank + 1, Color::Black)] {
            let square = Square::new(File::index(file), Rank::index(rank));
            *builder.square_mut(square) = Some((Piece::Pawn, side));
        }
        file += 1 + random.below(3);
    }
    let extra = (Piece::index(random.below(5)), Color::index(random.below(2)));
    let pieces = [(Piece::King, Color::White), (Piece::King, Color::Black), extra];
    for piece in &pieces[..2 + usize::from(random.below(16) > 0)] {
        *builder.square_mut(Square::index(random.below(Square::NUM))) = Some(*piece);
    }
    builder.side_to_move = Color::index(random.below(2));
    builder.build().ok().filter(|position| !fen::do_kings_touch(position))
}

/// Visits every position that can follow, and fails if a check is given or a pawn disturbed.
fn assert_nothing_can_happen(start: &Board) {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start.clone()]);
    while let Some(position) = waiting.pop() {
        position.generate_moves(|moves| {
            for each in moves {
                let mut next = position.clone();
                next.play_unchecked(each);
                let is_quiet = next.checkers().is_empty()
                    && next.pieces(Piece::Pawn) == start.pieces(Piece::Pawn);
                assert!(is_quiet, "{start} is not locked: it leads to {next}");
                if seen.insert(next.hash()) {
                    waiting.push(next);
                }
            }
            false
        });
    }
}

fn search_locked_positions(count: usize) {
    let mut random = Random::new(1);
    let positions = std::iter::repeat_with(|| walled_position(&mut random)).flatten();
    let locked: Vec<Board> = positions.filter(dead::is_locked).take(count).collect();
    assert!(locked.iter().any(|position| !position.pieces(Piece::Bishop).is_empty()));
    locked.iter().for_each(assert_nothing_can_happen);
}

#[test]
fn nothing_can_happen_in_a_locked_position() {
    search_locked_positions(200);
}

#[test]
#[ignore = "takes a while"]
fn nothing_can_happen_in_many_locked_positions() {
    search_locked_positions(5000);
}
