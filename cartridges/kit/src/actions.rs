//! Parses both forms of a request's `actions`, and assigns each action to its seat.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::{Error, Result, json};

/// A part of an action that is `None`, and no error, when the JSON is not a `T`.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Lenient<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        <&RawValue>::deserialize(from).map(|raw| Self(serde_json::from_str(raw.get()).ok()))
    }
}

/// For each match, for each seat, what it sent.
pub type Sent<'a> = Vec<Vec<Option<&'a RawValue>>>;

#[derive(Deserialize)]
struct Addressed<'a> {
    m: usize,
    seat: usize,
    #[serde(borrow)]
    action: Option<&'a RawValue>,
}

/// `asked` says, for each match, which of its seats got a view. The others cannot act.
pub fn deal<'a>(entries: &[&'a RawValue], asked: &[Vec<bool>]) -> Result<Sent<'a>> {
    let mut sent: Sent = asked.iter().map(|seats| vec![None; seats.len()]).collect();
    let address = |entry: &&'a RawValue| {
        let text = Some(entry.get()).filter(|text| json::is_object(text))?;
        let to: Addressed = serde_json::from_str(text).ok()?;
        asked.get(to.m)?.get(to.seat).map(|_| to)
    };
    if let Some(addressed) = entries.iter().map(address).collect::<Option<Vec<_>>>() {
        for to in addressed.into_iter().filter(|to| asked[to.m][to.seat]) {
            sent[to.m][to.seat] = to.action;
        }
        return Ok(sent);
    }

    let views = asked.iter().flatten().filter(|&&asked| asked).count();
    if entries.len() != views {
        let message = format!(
            "`actions` has {} entries for {views} views. Send one for each view, or make every \
             entry {{m, seat, action}} for a seat that exists.",
            entries.len()
        );
        return Err(Error::input("ACTIONS_MISALIGNED", message));
    }
    let slots = sent.iter_mut().flatten().zip(asked.iter().flatten()).filter(|(_, asked)| **asked);
    for ((slot, _), entry) in slots.zip(entries) {
        *slot = Some(entry);
    }
    Ok(sent)
}

pub fn read<A: DeserializeOwned + Default>(sent: Option<&RawValue>) -> A {
    sent.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}
