//! Keeps many matches unpacked, for the learning environments. `wit/learning` is the specification.

mod budget;
mod buffers;
pub(crate) mod choices;
mod episode;

use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

use self::buffers::Buffers;
use self::episode::{Episode, Pace};
use crate::{Board, Encoding, Error, Result, Standing, json, packing, worldgen};

pub struct Matches<G: Encoding> {
    first_board: Rc<G::Board>,
    max_turns: u32,
    seat_options: Vec<Box<RawValue>>,
    pace: Pace,
    episodes: Vec<Option<Episode<G>>>,
    buffers: Buffers,
}

impl<G: Encoding> Matches<G> {
    pub fn open(request: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Request {
            slots: usize,
            map: Box<RawValue>,
            max_turns: u32,
            seat_options: Vec<Box<RawValue>>,
        }
        let Request { slots, map, max_turns, seat_options } = json::request(request)?;
        let board = G::Board::read(map.get())?;
        let buffers = Buffers::new::<G>(G::arrays(&board), slots, board.seats())
            .ok_or_else(|| bad_request("The game's arrays have no `action_mask`."))?;
        let episodes = (0..slots).map(|_| None).collect();
        let (first_board, pace) = (Rc::new(board), json::request(request)?);
        Ok(Self { first_board, max_turns, seat_options, pace, episodes, buffers })
    }

    pub fn describe(&mut self) -> Result<String> {
        json::write(&self.buffers.describe())
    }

    pub fn start(&mut self, request: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Request<'a> {
            slots: Vec<usize>,
            seeds: Vec<u64>,
            #[serde(borrow)]
            map: Option<&'a RawValue>,
        }
        let Request { slots, seeds, map } = json::request(request)?;
        let given = map.map(|map| G::Board::read(map.get()).map(Rc::new)).transpose()?;
        if given.as_ref().is_some_and(|board| {
            board.seats() != self.buffers.seats || G::arrays(board) != self.buffers.layout
        }) {
            return Err(bad_request("The board must have the seats and arrays of the first."));
        }
        let options: Vec<_> = self.seat_options.iter().map(AsRef::as_ref).collect();
        for (slot, seed) in slots.into_iter().zip(seeds) {
            let episode = self.episodes.get_mut(slot).ok_or_else(|| no_match(slot))?;
            let last = episode.as_ref().map_or(&self.first_board, |episode| &episode.board);
            let board = given.as_ref().unwrap_or(last).clone();
            let played = worldgen::start(&*board, seed, Some(self.max_turns), Some(&options))?;
            *episode = Some(Episode::start(slot, board, played, &mut self.buffers));
        }
        json::write(&())
    }

    pub fn act(&mut self, request: &str) -> Result<String> {
        for (slot, seat, action) in list::<(usize, usize, &RawValue)>(request)? {
            self.check_seat(seat)?;
            let episode = self.episodes.get_mut(slot).and_then(Option::as_mut);
            episode.ok_or_else(|| no_match(slot))?.send(seat, action);
        }
        json::write(&())
    }

    pub fn step(&mut self) {
        for (slot, episode) in self.episodes.iter_mut().enumerate() {
            if let Some(episode) = episode
                && !self.buffers.is_over(slot)
            {
                episode.step(self.pace, &mut self.buffers);
            }
        }
    }

    pub fn observe(&mut self, request: &str) -> Result<String> {
        let views =
            self.seats(request)?.into_iter().map(|(Episode { board, played, .. }, seat)| {
                played.game.observe(played.context(board), seat)
            });
        json::write(&views.collect::<Vec<_>>())
    }

    pub fn decode(&mut self, request: &str) -> Result<String> {
        let seats = self.seats(request)?;
        let actions = seats.iter().map(|(episode, seat)| episode.decode(*seat, &self.buffers));
        json::write(&actions.collect::<Vec<_>>())
    }

    pub fn report(&mut self, request: &str) -> Result<String> {
        let reports = list(request)?.into_iter().map(|slot| {
            let Episode { board, played, log, .. } = self.episode(slot)?;
            let Standing { ranks, scores, reason } = played.standing(board);
            let standing = json!({
                "ranks": ranks, "scores": scores, "reason": reason,
                "turns": played.turn, "done": played.done,
            });
            Ok(json!({"standing": standing, "log": packing::seal(log.clone())}))
        });
        json::write(&reports.collect::<Result<Vec<_>>>()?)
    }

    pub fn transcribe(&mut self, request: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Request<'a> {
            log: &'a str,
        }
        let log = packing::unseal(json::request::<Request>(request)?.log);
        let mut log = log.ok_or_else(|| bad_request("The log is damaged."))?.into_iter();
        let episode = self.episodes.first_mut().and_then(Option::as_mut).ok_or(no_match(0))?;
        let mut steps = Vec::new();
        while let Some(actions) = episode.redo(&mut log, self.pace, &mut self.buffers)? {
            steps.push(actions);
        }
        json::write(&steps)
    }

    fn episode(&self, slot: usize) -> Result<&Episode<G>> {
        self.episodes.get(slot).and_then(Option::as_ref).ok_or_else(|| no_match(slot))
    }

    /// Reads a list of `[slot, seat]`.
    fn seats(&self, request: &str) -> Result<Vec<(&Episode<G>, usize)>> {
        let find = |(slot, seat)| Ok((self.episode(slot)?, self.check_seat(seat)?));
        list(request)?.into_iter().map(find).collect()
    }

    fn check_seat(&self, seat: usize) -> Result<usize> {
        let seat = Some(seat).filter(|&seat| seat < self.buffers.seats);
        seat.ok_or_else(|| bad_request("There is no such seat."))
    }
}

fn list<'a, T: Deserialize<'a>>(request: &'a str) -> Result<Vec<T>> {
    serde_json::from_str(request)
        .map_err(|error| bad_request(&format!("The request must be a list: {error}.")))
}

fn no_match(slot: usize) -> Error {
    bad_request(&format!("Slot {slot} has no match."))
}

fn bad_request(message: &str) -> Error {
    Error::input("BAD_REQUEST", message)
}
