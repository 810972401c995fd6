//! A bot that does nothing yet. The game's page describes its view and its actions.

use leitai::{Bot, Json};

struct MyBot;

impl Bot for MyBot {
    fn on_tick(&mut self, obs: &Json) -> Json {
        eprintln!("{obs}");
        Json::Null
    }
}

fn main() -> std::io::Result<()> {
    leitai::play(MyBot)
}
