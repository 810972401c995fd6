//! A board, which in chess is an opening: a starting position, and the moves made from it.

use cozy_chess::Move;
use cozy_chess::util::{display_san_move, parse_san_move};
use leitai_kit::{Board, Error, Result, json, parse};
use serde::{Deserialize, Serialize};

use crate::fen;
use crate::game::Chess;
use crate::notation::Uci;

const MAX_MOVES: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub id: String,
    pub fen: String,
    pub moves: Vec<Uci>,
    pub chess960: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    id: String,
    players: usize,
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    chess960: bool,
    /// Only the platform reads it.
    #[serde(default, rename = "scenario")]
    _scenario: bool,
}

impl Board for Opening {
    fn read(file: &str) -> Result<Self> {
        let File { id, players, fen, moves, chess960, .. } =
            parse(file, "MAP_INVALID", "The board")?;
        if players != 2 || moves.len() > MAX_MOVES {
            let message = format!("Give the board 2 `players`, and at most {MAX_MOVES} `moves`.");
            return Err(Error::input("MAP_INVALID", message));
        }
        let mut game = start(fen.as_deref().unwrap_or(fen::STANDARD), chess960)?;
        let fen = fen::write(&game.position);
        for text in &moves {
            game.play(find_written(&game, text).ok_or_else(|| illegal(&game, text))?);
        }
        if let Some(ending) = game.ending {
            let message = format!(
                "The game is already over, by {}. Give a position that can be played on.",
                ending.reason().replace('_', " ")
            );
            return Err(Error::input("POSITION_FINISHED", message));
        }
        Ok(Self { id, fen, moves: game.moves, chess960 })
    }

    fn file(&self) -> impl Serialize {
        let Self { id, fen, moves, chess960 } = self;
        json!({"id": id, "players": 2, "fen": fen, "moves": moves, "chess960": chess960})
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn seats(&self) -> usize {
        2
    }
}

impl Opening {
    /// The game as it stands after the opening.
    pub fn game(&self) -> Result<Chess> {
        self.replay(|_, _| {})
    }

    /// The opening's moves in standard algebraic notation (SAN).
    pub fn san(&self) -> Option<Vec<String>> {
        let mut san = Vec::new();
        self.replay(|game, next| san.push(display_san_move(&game.position, next).to_string()))
            .ok()?;
        Some(san)
    }

    fn replay(&self, mut before_move: impl FnMut(&Chess, Move)) -> Result<Chess> {
        let mut game = start(&self.fen, self.chess960)?;
        for &uci in &self.moves {
            let next = game.find(uci).ok_or_else(|| illegal(&game, &uci.to_string()))?;
            before_move(&game, next);
            game.play(next);
        }
        Ok(game)
    }
}

fn start(fen: &str, chess960: bool) -> Result<Chess> {
    let position = fen::read(fen, chess960).map_err(|fault| {
        Error::input("POSITION_ILLEGAL", format!("Correct the FEN {:?}: {fault}.", clip(fen, 100)))
    })?;
    Ok(Chess::new(position, chess960))
}

/// The legal move that `text` names, in UCI's notation or in SAN.
fn find_written(game: &Chess, text: &str) -> Option<Move> {
    match Uci::parse(text) {
        Some(uci) => game.find(uci),
        None => parse_san_move(&game.position, text).ok(),
    }
}

fn illegal(game: &Chess, text: &str) -> Error {
    let message = format!(
        "{:?}'s move {}, {:?}, is illegal or ambiguous in {}. Correct the opening.",
        game.position.side_to_move(),
        game.position.fullmove_number(),
        clip(text, 20),
        fen::write(&game.position)
    );
    Error::input("MOVE_ILLEGAL", message)
}

fn clip(text: &str, length: usize) -> String {
    text.chars().take(length).collect()
}
