//! Parses an order from a bot's JSON.

use leitai_kit::Lenient;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::geometry::Point;
use crate::ids::Id;
use crate::numbers::{Kind, Spell};

/// A seat's orders for one tick. Those that cannot be read are kept as `None`, to be refused.
pub type Action = Vec<Lenient<Command>>;

/// The seats' actions, as a tick takes them.
pub fn unwrap(actions: Vec<Action>) -> Vec<Vec<Option<Command>>> {
    actions.into_iter().map(|action| action.into_iter().map(|order| order.0).collect()).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Move,
    Attack,
    Stop,
    Hold,
    Gather,
    Build,
    Repair,
    Train,
    Rally,
    Cancel,
    Cast,
}

/// An order's JSON: in an action, in a view and in a replay.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Command {
    #[serde(rename = "do", deserialize_with = "name")]
    pub verb: Verb,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Id>,
    #[serde(default, deserialize_with = "any_name", skip_serializing_if = "Option::is_none")]
    pub code: Option<Kind>,
    #[serde(default, deserialize_with = "any_name", skip_serializing_if = "Option::is_none")]
    pub spell: Option<Spell>,
    #[serde(default, deserialize_with = "coordinate", skip_serializing_if = "Option::is_none")]
    pub x: Option<i32>,
    #[serde(default, deserialize_with = "coordinate", skip_serializing_if = "Option::is_none")]
    pub y: Option<i32>,
}

impl Command {
    pub fn new(verb: Verb) -> Self {
        Self { verb, unit: None, target: None, code: None, spell: None, x: None, y: None }
    }

    pub fn at(self, Point { x, y }: Point) -> Self {
        Self { x: Some(x), y: Some(y), ..self }
    }

    pub fn on(self, target: Id) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn point(&self) -> Option<Point> {
        Some(Point::new(self.x?, self.y?))
    }
}

impl Serialize for Command {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, to)
    }
}

impl<'de> Deserialize<'de> for Command {
    /// Only from an object: serde would fill a struct from an array too.
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        let text = <&RawValue>::deserialize(from)?.get();
        if !text.starts_with('{') {
            return Err(Error::custom("an order is an object"));
        }
        Self::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(Error::custom)
    }
}

/// Only from a string: serde would take `{"stop": null}` for `"stop"` too.
fn name<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(from)?.into_deserializer())
}

fn any_name<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(from)?;
    text.map(|text| T::deserialize(text.into_deserializer())).transpose()
}

fn coordinate<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i32>, D::Error> {
    let raw = Option::<&RawValue>::deserialize(from)?;
    let number = |raw: &RawValue| truncated(raw.get());
    raw.map(|raw| number(raw).ok_or(serde::de::Error::custom("not a number"))).transpose()
}

/// The whole part of a JSON number, worked out from its digits. One too large is `i32::MAX`.
pub fn truncated(json: &str) -> Option<i32> {
    let (sign, unsigned) = json.strip_prefix('-').map_or((1, json), |rest| (-1, rest));
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let beyond = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let places = (whole.len() as i32).saturating_add(exponent.parse().unwrap_or(beyond));
    // Ten zeros after the last digit are enough to make anything but 0 too large.
    let digits = whole.bytes().chain(fraction.bytes()).chain([b'0'; 10]);
    let value = digits.take(places.max(0) as usize).fold(0, |value: i32, digit| {
        value.saturating_mul(10).saturating_add(i32::from(digit - b'0'))
    });
    Some(sign * value)
}
