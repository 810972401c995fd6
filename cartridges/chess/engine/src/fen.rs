//! Reads and writes Forsyth-Edwards Notation (FEN).
//!
//! `cozy-chess` has its own, but that lacks X-FEN's castling rights for Chess960, writes an en
//! passant square that no pawn can use, and does not say what is wrong with a position.

use cozy_chess::{
    BitBoard, Board, BoardBuilder, BoardBuilderError, Color, File, Move, Piece, Rank, Square,
    get_king_moves, get_line_rays, get_pawn_attacks,
};

pub const STANDARD: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A failure is a clause that says what is wrong.
type Result<T> = std::result::Result<T, String>;

/// Writes X-FEN, which for standard chess is plain FEN.
pub fn write(position: &Board) -> String {
    let plain = position.to_string();
    let placement = plain.split(' ').next().unwrap_or_default();
    let target = en_passant_target(position).map_or("-".into(), |square| square.to_string());
    format!(
        "{placement} {} {} {target} {} {}",
        position.side_to_move(),
        castling_field(position),
        position.halfmove_clock(),
        position.fullmove_number()
    )
}

/// The square on which a pawn can legally capture en passant.
pub fn en_passant_target(position: &Board) -> Option<Square> {
    let side = position.side_to_move();
    let to = Square::new(position.en_passant()?, Rank::Sixth.relative_to(side));
    let captors = get_pawn_attacks(to, !side) & position.colored_pieces(side, Piece::Pawn);
    let can_capture = |from| position.is_legal(Move { from, to, promotion: None });
    captors.into_iter().any(can_capture).then_some(to)
}

/// `K` and `Q` stand for the outermost rook on a wing. An inner one is named by its file.
fn castling_field(position: &Board) -> String {
    let mut field = String::new();
    for side in Color::ALL {
        let (rights, rooks) = (position.castle_rights(side), home_rooks(position, side));
        let (lowest, highest) = (rooks.into_iter().min(), rooks.into_iter().max());
        for (file, outermost, wing) in [(rights.short, highest, 'k'), (rights.long, lowest, 'q')] {
            let Some(file) = file else { continue };
            let letter = if outermost.map(Square::file) == Some(file) { wing } else { file.into() };
            field.push(if side == Color::White { letter.to_ascii_uppercase() } else { letter });
        }
    }
    if field.is_empty() { "-".into() } else { field }
}

fn home_rooks(position: &Board, side: Color) -> BitBoard {
    position.colored_pieces(side, Piece::Rook) & Rank::First.relative_to(side).bitboard()
}

/// Reads FEN, X-FEN or Shredder-FEN. The two move counters may be left out.
pub fn read(text: &str, chess960: bool) -> Result<Board> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let ([placement, side, castling, target, counters @ ..], ..=6) = (&fields[..], fields.len())
    else {
        return Err(format!("it has {} fields, where a FEN has 4 to 6", fields.len()));
    };
    let mut builder = BoardBuilder::empty();
    place_pieces(&mut builder, placement)?;
    check_numbers_of_pieces(&builder)?;
    builder.side_to_move = side.parse().map_err(|_| "the side to move must be `w` or `b`")?;
    let bare = build(&builder)?;
    check_checks(&bare)?;
    if *castling != "-" {
        for letter in castling.chars() {
            grant_castling(&mut builder, &bare, letter, chess960)?;
        }
    }
    if *target != "-" {
        let square = target.parse().map_err(|_| "en passant must be a square or `-`")?;
        builder.en_passant = Some(square);
    }
    let counter = |index: usize| {
        let parsed = counters.get(index).map_or(Ok(0), |text| text.parse::<u16>());
        parsed.map_err(|_| "the move counters must be whole numbers, up to 65535")
    };
    builder.halfmove_clock = counter(0)?.min(100) as u8;
    builder.fullmove_number = counter(1)?.max(1);
    build(&builder)
}

fn build(builder: &BoardBuilder) -> Result<Board> {
    builder.build().map_err(|error| match error {
        // Its other causes have been ruled out by now.
        BoardBuilderError::InvalidBoard => "the side that is not to move is in check".into(),
        BoardBuilderError::InvalidEnPassant => {
            "no pawn can just have passed the en passant square".into()
        }
        other => other.to_string().trim_end_matches('.').to_lowercase(),
    })
}

fn place_pieces(builder: &mut BoardBuilder, placement: &str) -> Result<()> {
    let rows: Vec<&str> = placement.rsplit('/').collect();
    if rows.len() != Rank::NUM {
        return Err(format!("it has {} ranks, not 8", rows.len()));
    }
    for (rank, row) in Rank::ALL.into_iter().zip(rows) {
        let mut squares = Vec::new();
        for letter in row.chars().take(File::NUM + 1) {
            let side = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            match (letter.to_digit(9), Piece::try_from(letter.to_ascii_lowercase())) {
                (Some(gap @ 1..), _) => squares.extend((0..gap).map(|_| None)),
                (_, Ok(piece)) => squares.push(Some((piece, side))),
                _ => return Err(format!("{letter:?} is neither a piece nor a number from 1 to 8")),
            }
        }
        if squares.len() != File::NUM {
            return Err(format!("rank {rank} does not have 8 squares"));
        }
        for (file, content) in File::ALL.into_iter().zip(squares) {
            *builder.square_mut(Square::new(file, rank)) = content;
        }
    }
    Ok(())
}

fn check_numbers_of_pieces(builder: &BoardBuilder) -> Result<()> {
    for side in Color::ALL {
        let count = |piece| builder.board.iter().filter(|&&it| it == Some((piece, side))).count();
        if count(Piece::King) != 1 {
            return Err(format!("{side:?} has {} kings", count(Piece::King)));
        }
        if count(Piece::Pawn) > 8 || Piece::ALL.map(count).iter().sum::<usize>() > 16 {
            return Err(format!("{side:?} has more than 8 pawns or 16 pieces"));
        }
    }
    let mut end_ranks = (Rank::First.bitboard() | Rank::Eighth.bitboard()).into_iter();
    match end_ranks.find(|&square| matches!(builder.square(square), Some((Piece::Pawn, _)))) {
        Some(square) => Err(format!("a pawn stands on {square}")),
        None => Ok(()),
    }
}

pub fn do_kings_touch(position: &Board) -> bool {
    get_king_moves(position.king(Color::White)).has(position.king(Color::Black))
}

fn check_checks(position: &Board) -> Result<()> {
    let side = position.side_to_move();
    let king = position.king(side);
    if do_kings_touch(position) {
        return Err("the kings stand next to each other".into());
    }
    match position.checkers().into_iter().collect::<Vec<_>>()[..] {
        [] | [_] => Ok(()),
        [one, other] if !get_line_rays(one, other).has(king) => Ok(()),
        _ => Err(format!("no move can have given all the checks that {side:?} is in")),
    }
}

fn grant_castling(
    builder: &mut BoardBuilder,
    bare: &Board,
    letter: char,
    chess960: bool,
) -> Result<()> {
    let side = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let king = bare.king(side);
    let mut rooks = home_rooks(bare, side).into_iter().map(Square::file);
    let rook = match letter.to_ascii_lowercase() {
        'k' => rooks.max().filter(|&file| file > king.file()),
        'q' => rooks.min().filter(|&file| file < king.file()),
        named => rooks.find(|&file| char::from(file) == named),
    };
    let Some(rook) = rook.filter(|_| king.rank() == Rank::First.relative_to(side)) else {
        return Err(format!("no king and rook are in place for the castling right {letter:?}"));
    };
    if !chess960 && !matches!((king.file(), rook), (File::E, File::A | File::H)) {
        return Err(format!(
            "the castling right {letter:?} fits only Chess960, which needs `\"chess960\": true`"
        ));
    }
    let rights = builder.castle_rights_mut(side);
    let wing = if rook > king.file() { &mut rights.short } else { &mut rights.long };
    match wing.replace(rook) {
        Some(_) => Err(format!("{side:?} has two castling rights on one wing")),
        None => Ok(()),
    }
}

/// Packs a position between calls, as Shredder-FEN, which `cozy-chess` validates as it reads.
pub mod packed {
    use cozy_chess::Board;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(position: &Board, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&format!("{position:#}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Board, D::Error> {
        Board::from_fen(<&str>::deserialize(from)?, true).map_err(de::Error::custom)
    }
}
