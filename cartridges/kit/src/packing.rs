//! Encodes a state as text between calls: base64 of its postcard encoding and a checksum.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

use crate::{Error, Result};

pub fn pack(value: &impl Serialize) -> Result<String> {
    postcard::to_allocvec(value).map(seal).map_err(|error| {
        let message = format!("The state cannot be packed: {error}. Tell the game's author.");
        Error::internal("STATE_NOT_PACKABLE", message)
    })
}

/// `None` for text that [`pack`] did not write for a `T`.
pub fn unpack<T: DeserializeOwned>(text: &str) -> Option<T> {
    match postcard::take_from_bytes(&unseal(text)?) {
        Ok((value, [])) => Some(value),
        _ => None,
    }
}

/// Adds the checksum and encodes. A game's tests can forge states with it.
pub fn seal(mut bytes: Vec<u8>) -> String {
    bytes.extend(checksum(&bytes));
    STANDARD.encode(bytes)
}

pub fn unseal(text: &str) -> Option<Vec<u8>> {
    let mut bytes = STANDARD.decode(text).ok()?;
    let (body, sum) = bytes.split_last_chunk()?;
    if checksum(body) != *sum {
        return None;
    }
    bytes.truncate(body.len());
    Some(bytes)
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh64(bytes, 0).to_le_bytes()
}
