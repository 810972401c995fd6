//! Reading and writing JSON, with errors that a caller can act on.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Reads a JSON object. A failure has `code`, and names `what` was read and the field at fault.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, code: &'static str, what: &str) -> Result<T> {
    // serde would fill a struct from an array too.
    if !is_object(text) {
        return Err(Error::input(code, format!("{what} must be a JSON object.")));
    }
    serde_json::from_str(text).map_err(|error| {
        // Tracking the path is slow, so only a failure pays for it.
        let again = &mut serde_json::Deserializer::from_str(text);
        let cause = match serde_path_to_error::deserialize::<_, T>(again) {
            Err(traced) => traced.to_string(),
            Ok(_) => error.to_string(),
        };
        Error::input(code, format!("{what} must be corrected: {cause}."))
    })
}

pub fn request<'a, T: Deserialize<'a>>(input: &'a str) -> Result<T> {
    parse(input, "BAD_REQUEST", "The request")
}

pub fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| {
        let message = format!("The answer cannot be JSON: {error}. Tell the game's author.");
        Error::internal("ANSWER_NOT_JSON", message)
    })
}
