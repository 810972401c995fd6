//! A first chess bot: it captures or promotes for the most material, and otherwise varies its moves.

use leitai::{Bot, Json};

struct MyBot;

impl Bot for MyBot {
    fn on_tick(&mut self, obs: &Json) -> Json {
        let (legal, squares) = (obs["legal"].items(), enemy_values(obs["fen"].text()));
        let mut best = legal[obs["tick"].integer() as usize * 7919 % legal.len()].text();
        for candidate in legal.iter().map(Json::text) {
            if gain(candidate, &squares) > gain(best, &squares) {
                best = candidate;
            }
        }
        best.into()
    }
}

fn value(piece: u8) -> u32 {
    match piece.to_ascii_lowercase() {
        b'p' => 1,
        b'n' | b'b' => 3,
        b'r' => 5,
        b'q' => 9,
        _ => 0,
    }
}

/// What there is to capture on each square, from a8 to h1. White's letters are capitals.
fn enemy_values(fen: &str) -> Vec<u32> {
    let is_white = fen.contains(" w ");
    let mut squares = Vec::new();
    for letter in fen.bytes().take_while(|&letter| letter != b' ') {
        match letter {
            b'/' => {}
            b'1'..=b'8' => squares.extend((b'0'..letter).map(|_| 0)),
            _ if letter.is_ascii_lowercase() == is_white => squares.push(value(letter)),
            _ => squares.push(0),
        }
    }
    squares
}

/// A move is such as e2e4, or e7e8q.
fn gain(uci: &str, squares: &[u32]) -> u32 {
    let text = uci.as_bytes();
    let captured = squares[usize::from(8 * (b'8' - text[3]) + text[2] - b'a')];
    captured + text.get(4).map_or(0, |&piece| value(piece))
}

fn main() -> std::io::Result<()> {
    leitai::play(MyBot)
}
