//! Rebuilds a game from one view, by playing its moves again, so that repetitions count too.

use leitai_kit::{Error, ForwardModel, NoOptions, Random, Result, Viewpoint};
use serde::Deserialize;

use crate::fen;
use crate::game::Chess;
use crate::notation::Uci;
use crate::opening::Opening;

#[derive(Deserialize)]
pub struct View {
    fen: String,
    moves: Vec<Uci>,
    start: String,
    chess960: bool,
}

impl ForwardModel for Chess {
    const PERFECT_INFORMATION: bool = true;

    type View = View;
    type Knowledge = ();
    type Guesses = NoOptions;

    fn determinize(
        at: Viewpoint,
        view: View,
        _: &(),
        _: NoOptions,
        _: Random,
    ) -> Result<(Opening, Self)> {
        let View { fen, moves, start, chess960 } = view;
        let mut opening = Opening { id: "imagined".into(), fen: start, moves, chess960 };
        let fits = |game: &Self| game.ending.is_none() && fen::write(&game.position) == fen;
        let game = opening.game().ok().filter(fits).ok_or_else(|| {
            let message = "The view's `moves` do not lead from `start` to an unfinished game at \
                           `fen`. Send the view exactly as the seat got it.";
            Error::input("VIEW_INVALID", message)
        })?;
        opening.moves.truncate(opening.moves.len().saturating_sub(at.turn as usize));
        Ok((opening, game))
    }
}
