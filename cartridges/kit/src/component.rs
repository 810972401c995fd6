//! The WebAssembly component interfaces of a cartridge. Games use them only through `export!`.

use self::exports::orion::plugin::functions::ErrorClass;
pub use self::exports::orion::plugin::functions::{Guest, PluginError};
use crate::{Class, Error};

wit_bindgen::generate!({
    world: "plugin",
    pub_export_macro: true,
    export_macro_name: "export_plugin",
});

impl From<Error> for PluginError {
    fn from(error: Error) -> Self {
        let class = match error.class {
            Class::CallerInput => ErrorClass::CallerInput,
            Class::Internal => ErrorClass::Internal,
        };
        Self { code: error.code.into(), class, message: error.message }
    }
}

pub mod simulation {
    use std::cell::RefCell;
    use std::thread::LocalKey;

    use self::exports::leitai::simulation::states::Guest;
    use crate::states::States;
    use crate::{Game, Result};

    wit_bindgen::generate!({
        path: "wit/states",
        world: "simulation",
        pub_export_macro: true,
        export_macro_name: "export_simulation",
    });

    /// Says where a game's states are, since a static cannot be generic.
    pub trait Keeper: Sized {
        type Game: Game + Clone + 'static;
        const STATES: &'static LocalKey<RefCell<States<Self::Game>>>;
    }

    type Answer = std::result::Result<String, String>;

    fn answer<K: Keeper>(call: impl FnOnce(&mut States<K::Game>) -> Result<String>) -> Answer {
        K::STATES.with_borrow_mut(call).map_err(|error| error.message)
    }

    impl<K: Keeper> Guest for K {
        fn load(slot: u32, wave_state: String) -> Answer {
            answer::<K>(|states| states.load(slot, &wave_state))
        }

        fn save(slot: u32) -> Answer {
            answer::<K>(|states| states.save(slot))
        }

        fn step(parent: u32, child: u32, actions: String) -> Answer {
            answer::<K>(|states| states.step(parent, child, &actions))
        }

        fn observe(slot: u32, seat: u32) -> Answer {
            answer::<K>(|states| states.observe(slot, seat))
        }

        fn finish(slot: u32) -> Answer {
            answer::<K>(|states| states.finish(slot))
        }
    }
}

pub mod learning {
    use std::cell::RefCell;
    use std::thread::LocalKey;

    use self::exports::leitai::learning::matches::Guest;
    use crate::learning::Matches;
    use crate::{Encoding, Result};

    wit_bindgen::generate!({
        path: "wit/learning",
        world: "learning",
        pub_export_macro: true,
        export_macro_name: "export_learning",
    });

    /// Says where a game's matches are, since a static cannot be generic.
    pub trait Keeper: Sized {
        type Game: Encoding + 'static;
        const MATCHES: &'static LocalKey<RefCell<Option<Matches<Self::Game>>>>;
    }

    type Answer = std::result::Result<String, String>;

    fn answer<K: Keeper>(call: impl FnOnce(&mut Matches<K::Game>) -> Result<String>) -> Answer {
        K::MATCHES.with_borrow_mut(|matches| {
            call(matches.as_mut().ok_or("Call `open` first.")?).map_err(|error| error.message)
        })
    }

    impl<K: Keeper> Guest for K {
        fn open(request: String) -> Answer {
            K::MATCHES.set(Some(Matches::open(&request).map_err(|error| error.message)?));
            answer::<K>(Matches::describe)
        }

        fn start(request: String) -> Answer {
            answer::<K>(|matches| matches.start(&request))
        }

        fn act(request: String) -> Answer {
            answer::<K>(|matches| matches.act(&request))
        }

        fn step() {
            K::MATCHES.with_borrow_mut(|matches| matches.iter_mut().for_each(Matches::step));
        }

        fn observe(request: String) -> Answer {
            answer::<K>(|matches| matches.observe(&request))
        }

        fn decode(request: String) -> Answer {
            answer::<K>(|matches| matches.decode(&request))
        }

        fn report(request: String) -> Answer {
            answer::<K>(|matches| matches.report(&request))
        }

        fn transcribe(request: String) -> Answer {
            answer::<K>(|matches| matches.transcribe(&request))
        }
    }
}
