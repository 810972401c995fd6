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
    let not_json = |cause: &dyn std::fmt::Display| {
        let message = format!("The answer cannot be JSON: {cause}. Tell the game's author.");
        Error::internal("ANSWER_NOT_JSON", message)
    };
    let mut writer = serde_json::Serializer::new(Text(Vec::with_capacity(4096)));
    value.serialize(&mut writer).map_err(|error| not_json(&error))?;
    String::from_utf8(writer.into_inner().0).map_err(|error| not_json(&error))
}

/// Views are mostly numbers of a digit or two, and in WebAssembly a `memcpy` of unknown length
/// is a call to the host. So short writes are given a length that the compiler knows.
struct Text(Vec<u8>);

impl std::io::Write for Text {
    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        match *bytes {
            [a] => self.0.push(a),
            [a, b] => self.0.extend_from_slice(&[a, b]),
            [a, b, c] => self.0.extend_from_slice(&[a, b, c]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
