//! Implements `worldgen`, which starts a wave of matches from a board and seeds.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::wave::{Match, Wave};
use crate::{Board, Error, Game, Random, Result, json, packing};

#[derive(Deserialize)]
struct Request<'a> {
    seeds: Vec<u64>,
    #[serde(borrow)]
    map: Option<&'a RawValue>,
    #[serde(borrow)]
    maps: Option<Vec<&'a RawValue>>,
    players: Option<usize>,
    max_turns: Option<u32>,
    #[serde(borrow)]
    seat_options: Option<Vec<&'a RawValue>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    wave_state: String,
    matches: usize,
    seats: usize,
    map_ids: Vec<&'a str>,
}

pub fn worldgen<G: Game>(input: &str) -> Result<String> {
    let request: Request = json::request(input)?;
    let mut wave = Wave::<G> { boards: Vec::new(), matches: Vec::new() };
    let mut files_read = Vec::new();
    for (&seed, file) in request.seeds.iter().zip(board_files(&request)?) {
        let index = files_read.iter().position(|&read| read == file).unwrap_or(files_read.len());
        if index == files_read.len() {
            wave.boards.push(read_board(file, request.players)?);
            files_read.push(file);
        }
        let options = request.seat_options.as_deref();
        wave.matches.push((index, start(&wave.boards[index], seed, request.max_turns, options)?));
    }
    json::write(&Answer {
        wave_state: packing::pack(&wave)?,
        matches: wave.matches.len(),
        seats: wave.boards.iter().map(Board::seats).max().unwrap_or(0),
        map_ids: wave.matches.iter().map(|(board, _)| wave.boards[*board].id()).collect(),
    })
}

/// One match at turn 0. No options, or an empty list, means `{}` for every seat.
pub fn start<G: Game>(
    board: &G::Board,
    seed: u64,
    max_turns: Option<u32>,
    options: Option<&[&RawValue]>,
) -> Result<Match<G>> {
    let max_turns = max_turns.unwrap_or(G::LIMITS.max_turns);
    if max_turns == 0 {
        return Err(Error::input("BAD_REQUEST", "`max_turns` must be 1 or more."));
    }
    let (options, seats) = (options.unwrap_or_default(), board.seats());
    if !options.is_empty() && options.len() != seats {
        let message = format!(
            "`seat_options` has {} entries for {seats} seats. Give an object for each seat.",
            options.len()
        );
        return Err(Error::input("SEAT_OPTIONS_INVALID", message));
    }
    let options = (0..seats).map(|seat| {
        let text = options.get(seat).map_or("{}", |raw| raw.get());
        json::parse(text, "SEAT_OPTIONS_INVALID", &format!("Seat {seat}'s options"))
    });
    let options = options.collect::<Result<Vec<_>>>()?;
    Ok(Match::new(G::worldgen(board, &options, Random::new(seed))?, max_turns))
}

/// The text of a board for each seed.
fn board_files<'a>(request: &Request<'a>) -> Result<Vec<&'a str>> {
    let seeds = request.seeds.len();
    let bad_request = |message| Err(Error::input("BAD_REQUEST", message));
    match (request.map, &request.maps) {
        _ if seeds == 0 => bad_request("`seeds` is empty. Give one for each match."),
        (Some(map), None) => Ok(vec![map.get(); seeds]),
        (None, Some(maps)) if maps.len() == seeds => Ok(maps.iter().map(|map| map.get()).collect()),
        (None, Some(_)) => bad_request("`maps` must hold one board for each of `seeds`."),
        (Some(_), Some(_)) => bad_request("Give `map` or `maps`, not both."),
        (None, None) => Err(Error::input(
            "MAP_MISSING",
            "The engine holds no boards. Pass a whole board as `map`, or one a seed as `maps`.",
        )),
    }
}

fn read_board<B: Board>(file: &str, players: Option<usize>) -> Result<B> {
    let board = B::read(file)?;
    match players {
        Some(players) if players != board.seats() => Err(Error::input(
            "PLAYERS_MISMATCH",
            format!(
                "Board `{}` has {} seats, not {players}. Choose another, or leave `players` out.",
                board.id(),
                board.seats()
            ),
        )),
        _ => Ok(board),
    }
}
