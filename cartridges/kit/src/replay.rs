//! `replay-decode`: plays a replay's deltas again and returns frames.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh64::xxh64;

use crate::wave::{Match, Wave};
use crate::{Board, Error, Game, Result, json, packing, worldgen};

/// The default response ceiling, less room for the keys around the frames and the checkpoint.
const PAGE_BYTES: usize = (1 << 20) - 128;

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    payload: &'a RawValue,
    turn: Option<u32>,
    from: Option<u32>,
    to: Option<u32>,
    checkpoint: Option<String>,
}

#[derive(Deserialize)]
struct Payload<'a> {
    seed: u64,
    #[serde(borrow)]
    map: &'a RawValue,
    max_turns: Option<u32>,
    #[serde(borrow)]
    seat_options: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    deltas: Vec<&'a RawValue>,
}

/// A match partway through its replay. Packed, it is a checkpoint.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Position<G: Game> {
    /// A hash of the board and of the match at turn 0, which ties a checkpoint to its replay.
    origin: u64,
    played: Match<G>,
    memory: G::Memory,
}

struct Replay<'a, G: Game> {
    payload: Payload<'a>,
    checkpoint: Option<String>,
    board: G::Board,
    /// The `t` of the first delta that was sent.
    first: Option<u32>,
}

pub fn decode<G: Game>(input: &str) -> Result<String> {
    let request: Request = json::request(input)?;
    let payload: Payload = json::parse(request.payload.get(), "REPLAY_CORRUPT", "The replay")?;
    let replay = Replay::<G> {
        board: G::Board::read(payload.map.get())?,
        first: payload.deltas.first().map(|delta| turn_of(delta)).transpose()?,
        checkpoint: request.checkpoint,
        payload,
    };
    match (request.turn, request.from, request.to) {
        (Some(turn), None, None) => replay.single(turn),
        (None, Some(from), Some(to)) if from <= to => replay.page(from, to),
        _ => Err(Error::input("BAD_REQUEST", "Give `turn`, or `from` and a `to` no less than it.")),
    }
}

impl<G: Game> Replay<'_, G> {
    /// One frame, with a state from which a viewer can step to any seat's next view.
    fn single(self, turn: u32) -> Result<String> {
        let position = self.seek(turn)?;
        let frame = self.frame(&position)?;
        let wave = Wave { boards: vec![self.board], matches: vec![(0, position.played)] };
        Ok(format!(r#"{{"frame":{frame},"wave_state":"{}"}}"#, packing::pack(&wave)?))
    }

    /// The frames from `from` up to `to`, the last delta or the ceiling, whichever comes first.
    fn page(&self, from: u32, to: u32) -> Result<String> {
        let mut position = self.seek(from)?;
        let mut frames = vec![self.frame(&position)?];
        let mut bytes = frames[0].len();
        while position.played.turn < to && bytes <= PAGE_BYTES && self.advance(&mut position)? {
            let frame = self.frame(&position)?;
            bytes += frame.len() + 1;
            frames.push(frame);
        }
        let mut checkpoint = packing::pack(&position)?;
        let too_long = |frames: &[String], bytes, checkpoint: &str| {
            frames.len() > 1 && bytes + checkpoint.len() > PAGE_BYTES
        };
        // The checkpoint of a shorter page may be longer, so the cut is checked again.
        while too_long(&frames, bytes, &checkpoint) {
            while too_long(&frames, bytes, &checkpoint) {
                bytes -= frames.pop().map_or(0, |frame| frame.len() + 1);
            }
            position = self.seek(from + frames.len() as u32 - 1)?;
            checkpoint = packing::pack(&position)?;
        }
        let (to, frames) = (position.played.turn, frames.join(","));
        Ok(format!(
            r#"{{"from":{from},"to":{to},"frames":[{frames}],"checkpoint":"{checkpoint}"}}"#
        ))
    }

    fn seek(&self, turn: u32) -> Result<Position<G>> {
        let mut position = self.start()?;
        while position.played.turn < turn && self.advance(&mut position)? {}
        let reached = position.played.turn;
        let message = match reached.cmp(&turn) {
            std::cmp::Ordering::Equal => return Ok(position),
            std::cmp::Ordering::Less => {
                format!("The deltas end at turn {reached}, before {turn}. Ask for an earlier turn.")
            }
            std::cmp::Ordering::Greater => {
                format!("The checkpoint is at turn {reached}, after {turn}. Pass an earlier one.")
            }
        };
        Err(Error::input("TURN_OUT_OF_RANGE", message))
    }

    fn start(&self) -> Result<Position<G>> {
        let Payload { seed, max_turns, seat_options, .. } = &self.payload;
        let played = worldgen::start::<G>(&self.board, *seed, *max_turns, seat_options.as_deref())?;
        let origin = xxh64(packing::pack(&(&self.board, &played))?.as_bytes(), *seed);
        let Some(checkpoint) = &self.checkpoint else {
            return Ok(Position { origin, played, memory: Default::default() });
        };
        let fits = |saved: &Position<G>| {
            saved.origin == origin && saved.played.is_sound(&self.board, Some(&saved.memory))
        };
        packing::unpack(checkpoint).filter(fits).ok_or_else(|| {
            let message = "`checkpoint` is damaged, or is another replay's. Leave it out to \
                           decode from turn 0.";
            Error::input("CHECKPOINT_CORRUPT", message)
        })
    }

    /// Plays the next delta, or says that there is none.
    fn advance(&self, position: &mut Position<G>) -> Result<bool> {
        let turn = position.played.turn;
        let Some(first) = self.first else { return Ok(false) };
        let raw = match turn.checked_sub(first).map(|index| self.payload.deltas.get(index as usize))
        {
            Some(None) => return Ok(false),
            Some(Some(raw)) if turn_of(raw)? == turn => raw,
            _ => return Err(corrupt(format!("has no delta for turn {turn} in its place"))),
        };
        if position.played.done {
            return Err(corrupt(format!("goes on after the match ended at turn {turn}")));
        }
        let delta = json::parse(raw.get(), "REPLAY_CORRUPT", &format!("Turn {turn}'s delta"))?;
        let Position { played, memory, .. } = position;
        played.advance(&self.board, |game, at| game.replay(at, memory, delta))?;
        Ok(true)
    }

    fn frame(&self, position: &Position<G>) -> Result<String> {
        let Position { played, memory, .. } = position;
        json::write(&played.game.frame(played.context(&self.board), memory))
    }
}

fn turn_of(delta: &RawValue) -> Result<u32> {
    #[derive(Deserialize)]
    struct Stamp {
        t: u32,
    }
    json::parse(delta.get(), "REPLAY_CORRUPT", "A delta").map(|Stamp { t }| t)
}

fn corrupt(fault: String) -> Error {
    let message = format!("The replay {fault}. Send its deltas unchanged and in order.");
    Error::input("REPLAY_CORRUPT", message)
}
