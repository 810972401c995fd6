//! Chess and Chess960. `../rules.md` has the rules, and `cozy-chess` generates the moves.

mod action;
mod choices;
mod dead;
mod encoding;
mod fen;
mod forward_model;
mod game;
mod notation;
mod opening;
#[cfg(test)]
mod tests;

use cozy_chess::Color;
use cozy_chess::util::display_san_move;
use leitai_kit::{
    BoardLimits, Context, Error, Game, Limits, NoOptions, Random, Result, Standing, Value, json,
    ranks_by,
};
use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::game::{Chess, Ending};
use crate::notation::Uci;
use crate::opening::Opening;

leitai_kit::export!(Chess, forward_model, encoding);

/// The licence of `cozy-chess` asks that its notice go with every copy. As a custom section, it
/// stays with the engine in a viewer or a saved page too.
#[cfg(target_arch = "wasm32")]
#[unsafe(link_section = "notice")]
#[used]
static NOTICE: [u8; include_bytes!("../../NOTICE").len()] = *include_bytes!("../../NOTICE");

/// The fifty-move rule ends every game sooner: there can be only 96 pawn moves and 30 captures,
/// and at most 100 plies before each of them and after the last.
const MAX_PLIES: u32 = 12_800;

#[derive(Serialize)]
struct View<'a> {
    fen: String,
    moves: &'a [Uci],
    legal: Vec<Uci>,
    check: bool,
    start: String,
    chess960: bool,
}

/// What a replay keeps of one turn: the move, or null for a forfeit.
#[derive(Serialize, Deserialize)]
pub struct Delta {
    #[serde(rename = "move")]
    played: Option<Uci>,
}

/// The latest turn's move, in UCI's notation and in SAN.
type LastMove = Option<(Uci, String)>;

impl Game for Chess {
    const NAME: &'static str = "tb.chess";
    const LIMITS: Limits = Limits {
        // One late move loses, so a bank covers the odd slow turn.
        time_bank_ms: Some(5000),
        ..Limits::new(
            MAX_PLIES,
            1000,
            BoardLimits { players: [2, 2], sides: None, cells_max: None },
        )
    };

    type Board = Opening;
    type SeatOptions = NoOptions;
    type Action = Option<Action>;
    type Delta = Delta;
    type Memory = LastMove;

    fn worldgen(opening: &Opening, _: &[NoOptions], _: Random) -> Result<Self> {
        opening.game()
    }

    fn asks(&self, _: Context<Self>, seat: usize) -> bool {
        seat == self.position.side_to_move() as usize
    }

    fn observe(&self, at: Context<Self>, seat: usize) -> impl Serialize {
        let is_to_move = self.ending.is_none() && self.asks(at, seat);
        View {
            fen: fen::write(&self.position),
            moves: &self.moves,
            legal: if is_to_move { self.legal() } else { Vec::new() },
            check: !self.position.checkers().is_empty(),
            start: at.board.fen.clone(),
            chess960: self.chess960,
        }
    }

    fn step(&mut self, _: Context<Self>, actions: Vec<Option<Action>>) -> Delta {
        let sent = actions[self.position.side_to_move() as usize].and_then(Action::uci);
        let legal = sent.and_then(|uci| self.find(uci));
        match legal {
            Some(legal) => self.play(legal),
            None => self.ending = Some(Ending::Forfeit),
        }
        Delta { played: legal.and(sent) }
    }

    fn finish(&self, _: Context<Self>) -> Standing {
        let scores = Color::ALL.map(|side| i64::from(self.winner() == Some(side)));
        let reason = self.ending.map(Ending::reason);
        Standing { ranks: ranks_by(&scores), scores: scores.to_vec(), reason }
    }

    fn replay(&mut self, at: Context<Self>, last: &mut LastMove, delta: Delta) -> Result<()> {
        *last = None;
        if let Some(uci) = delta.played {
            let legal = self.find(uci).ok_or_else(|| {
                let message = format!(
                    "Turn {}'s move, {uci}, is illegal. Send the deltas unchanged.",
                    at.turn
                );
                Error::input("REPLAY_CORRUPT", message)
            })?;
            *last = Some((uci, display_san_move(&self.position, legal).to_string()));
        }
        self.step(at, vec![delta.played.map(Action::Move); 2]);
        Ok(())
    }

    fn frame(&self, at: Context<Self>, last: &LastMove) -> impl Serialize {
        let mut frame = json!({
            "fen": fen::write(&self.position),
            "move": last.as_ref().map(|(uci, _)| uci),
            "san": last.as_ref().map(|(_, san)| san),
            "check": !self.position.checkers().is_empty(),
            "ending": self.ending.map(Ending::reason),
        });
        if at.turn == 0 {
            frame["start"] = json!(at.board.fen);
            frame["opening"] = json!(at.board.san());
            frame["chess960"] = json!(self.chess960);
        }
        frame
    }

    /// Unpacking has checked the rest. Were the kings side by side, one could be captured.
    fn is_sound(&self, _: Context<Self>, _: Option<&LastMove>) -> bool {
        !fen::do_kings_touch(&self.position)
    }

    fn describe() -> Value {
        json!({
            "legal_moves": true,
            "illegal_move_loses": true,
            "action_schema": {"type": "string", "pattern": "^[a-h][1-8][a-h][1-8][qrbn]?$"},
        })
    }
}
