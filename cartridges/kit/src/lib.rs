//! Turns a game's rules into a Leitai cartridge.
//!
//! Implement [`Board`] and [`Game`] for one match, then write `leitai_kit::export!(MyGame);`.
//! The kit does the rest: JSON, waves, packing, the turn limit and paging through replays.
//! [`invoke`] is the whole cartridge as a plain function, so tests need no WebAssembly.
//! `tests/nim/mod.rs` is a small complete game.

mod actions;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod component;
mod error;
mod game;
mod json;
pub mod packing;
mod random;
mod replay;
mod wave;
mod worldgen;

pub use actions::Lenient;
pub use error::{Class, Error, Result};
pub use game::{Board, BoardLimits, Context, Game, Limits, NoOptions, Standing, ranks_by};
pub use json::parse;
pub use random::Random;
pub use serde_json::{Value, json};

/// Answers one call. `function` is `<plugin name>.<label>`; `input` and the answer are JSON.
pub fn invoke<G: Game>(function: &str, input: &str) -> Result<String> {
    match function.strip_prefix(G::NAME).and_then(|rest| rest.strip_prefix('.')) {
        Some("worldgen") => worldgen::worldgen::<G>(input),
        Some("observe") => wave::observe::<G>(input),
        Some("step") => wave::step::<G>(input),
        Some("finish") => wave::finish::<G>(input),
        Some("replay-decode") => replay::decode::<G>(input),
        Some("describe") => describe::<G>(),
        _ => Err(Error::input(
            "UNKNOWN_FUNCTION",
            format!(
                "There is no function `{function}`. Call `{}.` followed by worldgen, observe, \
                 step, finish, replay-decode or describe.",
                G::NAME
            ),
        )),
    }
}

fn describe<G: Game>() -> Result<String> {
    #[derive(serde::Serialize)]
    struct Description {
        limits: Limits,
        #[serde(flatten)]
        rest: Value,
    }
    json::write(&Description { limits: G::LIMITS, rest: G::describe() })
}

/// Exports a [`Game`] as the component's `invoke`. Other targets export nothing.
#[macro_export]
macro_rules! export {
    ($game:ty) => {
        // Keeps the game from being reported as dead code.
        #[cfg(not(target_arch = "wasm32"))]
        const _: fn(&str, &str) -> $crate::Result<String> = $crate::invoke::<$game>;
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            type Exported = $crate::component::Cartridge<$game>;
    $crate::component::export_plugin!(Exported with_types_in $crate::component);
        };
    };
}
