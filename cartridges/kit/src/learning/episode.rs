//! One match in a slot: plays its steps, writes its arrays, and logs what its seats gave.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::budget::{Budget, Spent};
use super::buffers::Buffers;
use super::choices::Choices;
use crate::wave::Match;
use crate::{Board, Encoding, Result, actions, json};

/// For each step, the log has whether it was the last, and then one of these for each asked seat.
const SILENT: u8 = 0;
/// The choices that were read follow.
const CHOSEN: u8 = 1;
/// JSON follows, up to a zero byte, which no JSON holds.
const SENT: u8 = 2;

#[derive(Clone, Copy, Deserialize)]
pub struct Pace {
    turns_per_step: u32,
    budget: Option<Budget>,
}

pub struct Episode<G: Encoding> {
    slot: usize,
    pub board: Rc<G::Board>,
    pub played: Match<G>,
    seats: Vec<Seat<G>>,
    pub log: Vec<u8>,
}

struct Seat<G: Encoding> {
    memory: G::SeatMemory,
    spent: Spent,
    sent: Option<Box<RawValue>>,
}

impl<G: Encoding> Episode<G> {
    pub fn start(slot: usize, board: Rc<G::Board>, played: Match<G>, out: &mut Buffers) -> Self {
        let seat = |seat| {
            let memory = played.game.seat_memory(played.context(&board), seat);
            Seat { memory, spent: Spent::default(), sent: None }
        };
        let seats = (0..board.seats()).map(seat).collect();
        let mut episode = Self { slot, board, played, seats, log: Vec::new() };
        out.clear_arrays(slot);
        out.clear_status(slot);
        episode.show(false, out);
        episode
    }

    pub fn send(&mut self, seat: usize, action: &RawValue) {
        self.seats[seat].sent = Some(action.to_owned());
    }

    /// What the seat's choices stand for. It plays and logs nothing.
    pub fn decode(&self, seat: usize, given: &Buffers) -> G::Action {
        let unused = &mut Vec::new();
        let choices = &mut Choices::given(given.choices(self.slot, seat), unused);
        let at = self.played.context(&self.board);
        self.played.game.decode(at, seat, &self.seats[seat].memory, choices)
    }

    pub fn step(&mut self, pace: Pace, buffers: &mut Buffers) {
        let Self { slot, board, played, seats, log } = self;
        let (at, is_last) = (played.context(board), buffers.ending[*slot] != 0);
        log.push(is_last.into());
        let actions = seats.iter_mut().enumerate().map(|(number, seat)| {
            let sent = seat.sent.take();
            if !played.asks(board, number) {
                G::Action::default()
            } else if let Some(sent) = sent {
                log.extend([&[SENT], sent.get().as_bytes(), &[0]].concat());
                actions::read(Some(&sent))
            } else if buffers.choosing[*slot * buffers.seats + number] != 0 {
                log.push(CHOSEN);
                let choices = &mut Choices::given(buffers.choices(*slot, number), log);
                let action = played.game.decode(at, number, &seat.memory, choices);
                seat.within_budget(action, pace, at.turn)
            } else {
                log.push(SILENT);
                G::Action::default()
            }
        });
        let actions = actions.collect();
        self.play(actions, is_last, pace, buffers);
    }

    /// Plays the log's next step, and returns its actions by seat. `None` at the log's end.
    pub fn redo(
        &mut self,
        log: &mut impl Iterator<Item = u8>,
        pace: Pace,
        buffers: &mut Buffers,
    ) -> Result<Option<BTreeMap<usize, String>>> {
        let Some(is_last) = log.next() else { return Ok(None) };
        let Self { board, played, seats, .. } = self;
        let (at, mut texts, mut actions) = (played.context(board), BTreeMap::new(), Vec::new());
        for (number, seat) in seats.iter_mut().enumerate() {
            actions.push(match played.asks(board, number).then(|| log.next()).flatten() {
                Some(CHOSEN) => {
                    let choices = &mut Choices::logged(log);
                    let action = played.game.decode(at, number, &seat.memory, choices);
                    texts.insert(number, json::write(&action)?);
                    seat.within_budget(action, pace, at.turn)
                }
                Some(SENT) => {
                    let bytes: Vec<_> = log.take_while(|&byte| byte != 0).collect();
                    let text =
                        texts.entry(number).or_insert(String::from_utf8_lossy(&bytes).into());
                    actions::read(serde_json::from_str(text).ok())
                }
                _ => G::Action::default(),
            });
        }
        self.play(actions, is_last != 0, pace, buffers);
        Ok(Some(texts))
    }

    fn play(&mut self, actions: Vec<G::Action>, is_last: bool, pace: Pace, out: &mut Buffers) {
        out.clear_status(self.slot);
        let silence =
            || std::iter::repeat_with(G::Action::default).take(self.seats.len()).collect();
        let turns = if is_last { 1 } else { pace.turns_per_step };
        let by_turn = [actions].into_iter().chain(std::iter::repeat_with(silence));
        for actions in by_turn.take(turns as usize) {
            let events = out.events(self.slot);
            self.played.advance(&self.board, |game, at| game.step_counting(at, actions, events));
            if self.played.done {
                break;
            }
        }
        self.show(is_last, out);
    }

    fn show(&mut self, is_last: bool, out: &mut Buffers) {
        let Self { slot, board, played, seats, .. } = self;
        let (at, scores) = (played.context(board), played.standing(board).scores);
        let is_over = is_last || played.done;
        for ((number, seat), score) in seats.iter_mut().enumerate().zip(scores) {
            let is_asked = !is_over && played.asks(board, number);
            out.set_status(*slot, number, [is_over.into(), at.turn.into(), is_asked.into(), score]);
            if is_asked {
                played.game.encode(at, number, &mut seat.memory, out.arrays(*slot, number));
            }
        }
        played.game.count(at, out.counts(*slot));
    }
}

impl<G: Encoding> Seat<G> {
    fn within_budget(&mut self, mut action: G::Action, pace: Pace, turn: u32) -> G::Action {
        if let Some(budget) = pace.budget {
            self.spent.spend(budget, turn, |most| G::limit_orders(&mut action, most));
        }
        action
    }
}
