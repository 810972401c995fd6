//! Generates unit ids that reveal neither how many units exist nor who owns them.

use siphasher::sip::SipHasher13;

pub type Id = u32;

/// Lower ids are the mines' and the trees', which are public and simply numbered.
const FIRST_UNIT: Id = 10_000;
const HALF_BITS: u32 = 15;
const HALF: u32 = (1 << HALF_BITS) - 1;
const ROUNDS: u32 = 10;

/// A Feistel network, so that no two units get one id, keyed by a secret that no seat can work
/// back to from its own ids.
pub fn scramble(key: [u64; 2], owner: u8, count: u32) -> Id {
    let hasher = SipHasher13::new_with_keys(key[0], key[1]);
    let plain = count << 3 | u32::from(owner);
    let (mut left, mut right) = (plain >> HALF_BITS & HALF, plain & HALF);
    for round in 0..ROUNDS {
        let mixed = hasher.hash(&(round << HALF_BITS | right).to_le_bytes()) as u32;
        (left, right) = (right, left ^ (mixed & HALF));
    }
    FIRST_UNIT + (left << HALF_BITS | right)
}
