//! Turns a game's rules into a Leitai cartridge.
//!
//! Implement [`Board`] and [`Game`] for one match, then write `leitai_kit::export!(MyGame);`.
//! The kit does the rest: JSON, waves, packing, the turn limit and paging through replays.
//! [`invoke`] is the whole cartridge as a plain function, so tests need no WebAssembly.
//! `tests/nim/mod.rs` is a small complete game. Add a [`ForwardModel`] to let bots think ahead,
//! and an [`Encoding`] to make the game fast to train on.

mod actions;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod component;
pub mod encoding;
mod error;
pub mod forward_model;
mod game;
mod json;
#[doc(hidden)]
pub mod learning;
pub mod packing;
mod random;
mod ratio;
mod replay;
#[doc(hidden)]
pub mod states;
mod wave;
mod worldgen;

pub use actions::Lenient;
pub use encoding::Encoding;
pub use error::{Class, Error, Result};
pub use forward_model::{ForwardModel, Viewpoint};
pub use game::{Board, BoardLimits, Context, Game, Limits, NoOptions, Standing, ranks_by};
pub use json::parse;
pub use random::Random;
pub use serde_json::{Value, json};

/// Answers one call. `function` is `<plugin name>.<label>`; `input` and the answer are JSON.
pub fn invoke<G: Game>(function: &str, input: &str) -> Result<String> {
    match label::<G>(function) {
        Some("worldgen") => worldgen::worldgen::<G>(input),
        Some("observe") => wave::observe::<G>(input),
        Some("step") => wave::step::<G>(input),
        Some("finish") => wave::finish::<G>(input),
        Some("replay-decode") => replay::decode::<G>(input),
        Some("describe") => describe::<G>(G::describe()),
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

fn label<G: Game>(function: &str) -> Option<&str> {
    function.strip_prefix(G::NAME)?.strip_prefix('.')
}

fn describe<G: Game>(rest: Value) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Description {
        limits: Limits,
        #[serde(flatten)]
        rest: Value,
    }
    json::write(&Description { limits: G::LIMITS, rest })
}

/// Exports a [`Game`] as the component's `invoke`. Other targets export nothing.
///
/// `export!(MyGame, forward_model, encoding)` exports its [`ForwardModel`] and its [`Encoding`]
/// too. Either may be left out.
#[macro_export]
macro_rules! export {
    ($game:ty) => {
        $crate::export!(@invoke $crate::invoke::<$game>);
    };
    ($game:ty, forward_model) => {
        $crate::export!(@invoke $crate::forward_model::invoke::<$game>);
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            use std::cell::RefCell;
            use $crate::states::States;
            thread_local!(static KEPT: RefCell<States<$game>> = const { RefCell::new(States::EMPTY) });
            struct Exported;
            impl $crate::component::simulation::Keeper for Exported {
                type Game = $game;
                const STATES: &std::thread::LocalKey<RefCell<States<$game>>> = &KEPT;
            }
            $crate::component::simulation::export_simulation!(
                Exported with_types_in $crate::component::simulation
            );
        };
    };
    ($game:ty, encoding) => {
        $crate::export!($game);
        $crate::export!(@encoding $game);
    };
    ($game:ty, forward_model, encoding) => {
        $crate::export!($game, forward_model);
        $crate::export!(@encoding $game);
    };
    (@encoding $game:ty) => {
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            use std::cell::RefCell;
            type Kept = RefCell<Option<$crate::learning::Matches<$game>>>;
            thread_local!(static KEPT: Kept = const { RefCell::new(None) });
            struct Exported;
            impl $crate::component::learning::Keeper for Exported {
                type Game = $game;
                const MATCHES: &std::thread::LocalKey<Kept> = &KEPT;
            }
            $crate::component::learning::export_learning!(
                Exported with_types_in $crate::component::learning
            );
        };
    };
    (@invoke $invoke:expr) => {
        // Keeps the game from being reported as dead code.
        #[cfg(not(target_arch = "wasm32"))]
        const _: fn(&str, &str) -> $crate::Result<String> = $invoke;
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            use $crate::component::{Guest, PluginError};
            struct Exported;
            impl Guest for Exported {
                fn invoke(function: String, input: String) -> std::result::Result<String, PluginError> {
                    Ok($invoke(&function, &input)?)
                }
            }
            $crate::component::export_plugin!(Exported with_types_in $crate::component);
        };
    };
}
