//! What a seat gives for its turn.

use serde::{Deserialize, Serialize, Serializer};

use crate::notation::Uci;

#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Uci")]
pub enum Action {
    Move(Uci),
    /// A learner's choice that the mask bars. A replay keeps it as the illegal move `choice N`.
    Barred(usize),
}

impl Action {
    pub fn uci(self) -> Option<Uci> {
        match self {
            Self::Move(uci) => Some(uci),
            Self::Barred(_) => None,
        }
    }
}

impl From<Uci> for Action {
    fn from(uci: Uci) -> Self {
        Self::Move(uci)
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Move(uci) => uci.serialize(to),
            Self::Barred(choice) => to.collect_str(&format_args!("choice {choice}")),
        }
    }
}
