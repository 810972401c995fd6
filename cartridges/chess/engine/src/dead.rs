//! Detects dead positions, in which no series of legal moves ends in checkmate.
//! Both tests are sound but incomplete: they may miss a dead position, and never flag a live one.

use cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

use crate::fen;

/// Whether the kings are alone, or have only one knight, or only bishops on one colour of square.
pub fn is_material_insufficient(position: &Board) -> bool {
    let others = position.occupied() - position.pieces(Piece::King);
    let is_on_one_colour =
        others.is_subset(BitBoard::DARK_SQUARES) || others.is_subset(BitBoard::LIGHT_SQUARES);
    (others == position.pieces(Piece::Bishop) && is_on_one_colour)
        || (others == position.pieces(Piece::Knight) && others.len() == 1)
}

/// Whether no pawn can ever move or be captured, and no piece can ever give check.
///
/// The pawns are taken as fixed walls, and the pieces as passing through each other. That can only
/// overstate where a piece may go. If even so nothing disturbs a pawn, the walls are indeed fixed.
pub fn is_locked(position: &Board) -> bool {
    let pawns = position.pieces(Piece::Pawn);
    let [white, black] = Color::ALL.map(|side| position.colored_pieces(side, Piece::Pawn));
    let squares_ahead = BitBoard(white.0 << 8 | black.0 >> 8);
    if pawns.is_empty()
        || !squares_ahead.is_subset(pawns)
        || fen::en_passant_target(position).is_some()
    {
        return false;
    }
    let guarded = |side| {
        let own = position.colored_pieces(side, Piece::Pawn);
        union(own, |pawn| get_pawn_attacks(pawn, side))
    };
    let king_range = |side: Color| {
        let barred = position.colored_pieces(side, Piece::Pawn) | guarded(!side);
        flood(position.king(side).bitboard(), |from| get_king_moves(from) - barred)
    };
    Color::ALL.into_iter().all(|side| {
        let own_pawns = position.colored_pieces(side, Piece::Pawn);
        let enemy_pawns = pawns - own_pawns;
        // A piece there has captured a pawn, can be captured by one, or could have given check.
        let disturbing = enemy_pawns | guarded(!side) | king_range(!side);
        let is_harmless = |piece| {
            let moves = |from| attacks(piece, from, pawns) - own_pawns;
            flood(position.colored_pieces(side, piece), moves).is_disjoint(disturbing)
        };
        (guarded(side) | king_range(side)).is_disjoint(enemy_pawns)
            && [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen]
                .into_iter()
                .all(is_harmless)
    })
}

fn attacks(piece: Piece, from: Square, blockers: BitBoard) -> BitBoard {
    match piece {
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, blockers),
        Piece::Rook => get_rook_moves(from, blockers),
        _ => get_bishop_moves(from, blockers) | get_rook_moves(from, blockers),
    }
}

/// `start`, and every square that any number of `moves` leads to from there.
fn flood(start: BitBoard, moves: impl Fn(Square) -> BitBoard) -> BitBoard {
    let (mut reached, mut frontier) = (start, start);
    while !frontier.is_empty() {
        frontier = union(frontier, &moves) - reached;
        reached |= frontier;
    }
    reached
}

fn union(squares: BitBoard, each: impl Fn(Square) -> BitBoard) -> BitBoard {
    squares.into_iter().fold(BitBoard::EMPTY, |all, square| all | each(square))
}
