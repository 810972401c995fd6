//! The seeded random number generator, a match's only source of randomness.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// The ChaCha20 stream whose key is the seed, so draws say nothing about the seed or later draws.
/// It packs as the seed and a position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random {
    seed: u64,
    draws: u64,
    /// Made on the first draw of a call: most calls make none.
    #[serde(skip)]
    stream: Option<Box<ChaCha20Rng>>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0, stream: None }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        let stream = self.stream.get_or_insert_with(|| {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&self.seed.to_le_bytes());
            let mut stream = ChaCha20Rng::from_seed(key);
            stream.set_word_pos(u128::from(self.draws) * 2);
            Box::new(stream)
        });
        self.draws = self.draws.wrapping_add(1);
        stream.next_u64()
    }

    /// One of `0..bound`, all equally likely. Panics if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        // In 64 bits, so that native tests and WebAssembly draw alike.
        let bound = bound as u64;
        let unbiased = u64::MAX - u64::MAX % bound;
        loop {
            let bits = self.bits();
            if bits < unbiased {
                return (bits % bound) as usize;
            }
        }
    }

    /// One of `least..=most`, all equally likely.
    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below((most - least) as usize + 1) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packing::{pack, unpack};

    #[test]
    fn the_stream_is_chacha20() {
        // The first keystream bytes for the all-zero key and nonce.
        let expected = [0x76, 0xb8, 0xe0, 0xad, 0xa0, 0xf1, 0x3d, 0x90];
        assert_eq!(Random::new(0).bits().to_le_bytes(), expected);
    }

    #[test]
    fn packing_between_draws_changes_no_draw() {
        let (mut kept, mut packed) = (Random::new(1 << 53), Random::new(1 << 53));
        for _ in 0..100 {
            packed = unpack(&pack(&packed).unwrap()).unwrap();
            assert_eq!(packed.bits(), kept.bits());
        }
    }

    #[test]
    fn draws_cover_their_range_evenly() {
        let mut random = Random::new(7);
        let mut counts = [0; 7];
        for _ in 0..7000 {
            counts[random.between(5, 11) as usize - 5] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
