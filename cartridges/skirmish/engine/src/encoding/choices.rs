//! Numbers a unit's choices, as `CHOICES` in `_choices.py` does. A group has its first's number.

use super::sighting::{MAX_MINES, MAX_TARGETS};
use crate::board::MAX_SEATS;
use crate::numbers::Kind;
use crate::stats::Role;

pub const KEEP: usize = 0;
pub const STOP: usize = 1;
pub const HOLD: usize = 2;
pub const CANCEL: usize = 3;
pub const REPAIR: usize = 4;
pub const CHOP: usize = 5;
pub const MOVE_HOME: usize = 6;
pub const MOVE: usize = 7;
pub const ADVANCE: usize = MOVE + 8;
pub const ADVANCE_START: usize = ADVANCE + 8;
pub const BUILD: usize = ADVANCE_START + MAX_SEATS;
pub const TRAIN: usize = BUILD + 4;
pub const CAST: usize = TRAIN + 4;
pub const GATHER: usize = CAST + 2;
pub const ATTACK: usize = GATHER + MAX_MINES;
pub const COUNT: usize = ATTACK + MAX_TARGETS;

/// The choice that builds or trains `kind`. Each group is in the order of [`Role`].
pub fn buying(kind: Kind) -> usize {
    let role = kind.stats().role as usize;
    if kind.is_building() { BUILD + role - Role::Hall as usize } else { TRAIN + role }
}
