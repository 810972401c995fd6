//! The WebAssembly component interface of a cartridge. Games use it only through `export!`.

use std::marker::PhantomData;

use self::exports::orion::plugin::functions::{ErrorClass, Guest, PluginError};
use crate::{Class, Game};

wit_bindgen::generate!({
    world: "plugin",
    pub_export_macro: true,
    export_macro_name: "export_plugin",
});

pub struct Cartridge<G>(PhantomData<G>);

impl<G: Game> Guest for Cartridge<G> {
    fn invoke(function: String, input: String) -> Result<String, PluginError> {
        crate::invoke::<G>(&function, &input).map_err(|error| PluginError {
            code: error.code.into(),
            class: match error.class {
                Class::CallerInput => ErrorClass::CallerInput,
                Class::Internal => ErrorClass::Internal,
            },
            message: error.message,
        })
    }
}
