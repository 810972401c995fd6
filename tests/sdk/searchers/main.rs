//! Its moves depend on the clock, on random numbers and on a hash table's order.

use std::collections::hash_map::{HashMap, RandomState};
use std::hash::{BuildHasher, Hasher};
use std::time::{Duration, Instant};

use leitai::{Bot, Json};

struct Searcher(u32);

impl Bot for Searcher {
    fn on_tick(&mut self, obs: &Json) -> Json {
        let deadline = Instant::now() + Duration::from_millis(3);
        let mut visits = HashMap::<u32, u32>::new();
        while Instant::now() < deadline {
            let random = RandomState::new().build_hasher().finish();
            *visits.entry((random % 1000) as u32).or_default() += 1;
        }
        for (key, count) in visits {
            self.0 = self.0.wrapping_mul(31).wrapping_add(key * count);
        }
        obs["mine"].items().iter().map(|_| ["N", "E", "S", "W"][self.0 as usize % 4]).collect()
    }

    fn notes(&mut self) -> Json {
        Json::Number(self.0.into())
    }
}

fn main() -> std::io::Result<()> {
    leitai::play(Searcher(0))
}
