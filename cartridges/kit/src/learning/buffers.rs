//! The buffers that the caller reads and writes in place. Each has a row for every slot's seats.

use serde::Serialize;

use crate::encoding::{Array, Arrays, Tally};
use crate::{Encoding, Value, json};

/// The first columns of `status`. The game's events and counts follow.
const COLUMNS: [&str; 4] = ["is_over", "tick", "asked", "score"];

pub struct Buffers {
    pub layout: Vec<Array>,
    slots: usize,
    pub seats: usize,
    arrays: Vec<(Vec<u8>, usize)>,
    choices: Vec<u16>,
    choice_shape: Vec<usize>,
    pub choosing: Vec<u8>,
    pub ending: Vec<u8>,
    status: Vec<i64>,
    columns: Vec<&'static str>,
    events: usize,
}

impl Buffers {
    /// `None` if the game's arrays have no mask.
    pub fn new<G: Encoding>(layout: Vec<Array>, slots: usize, seats: usize) -> Option<Self> {
        let mask = layout.iter().find(|array| array.name == "action_mask")?;
        let choice_shape = mask.shape.get(1..)?.to_vec();
        let (rows, columns) = (slots * seats, [&COLUMNS, G::EVENTS, G::COUNTS].concat());
        let mut status = vec![0; rows * columns.len()];
        status.iter_mut().step_by(columns.len()).for_each(|is_over| *is_over = 1);
        Some(Self {
            arrays: layout.iter().map(|it| (vec![0; rows * it.bytes()], it.bytes())).collect(),
            choices: vec![0; rows * choice_shape.iter().product::<usize>()],
            choosing: vec![0; rows],
            ending: vec![0; slots],
            events: G::EVENTS.len(),
            layout,
            slots,
            seats,
            choice_shape,
            status,
            columns,
        })
    }

    /// Where each buffer is. None is ever resized, so none moves.
    pub fn describe(&mut self) -> Value {
        fn buffer<T>(items: &mut [T], dtype: impl Serialize, axes: &[&[usize]]) -> Value {
            let address = items.as_mut_ptr().expose_provenance();
            json!({"address": address, "dtype": dtype, "shape": axes.concat()})
        }
        let rows: &[usize] = &[self.slots, self.seats];
        let arrays = self.layout.iter().zip(&mut self.arrays).map(|(array, (bytes, _))| {
            (array.name.into(), buffer(bytes, array.dtype, &[rows, &array.shape]))
        });
        json!({
            "arrays": Value::Object(arrays.collect()),
            "choices": buffer(&mut self.choices, "uint16", &[rows, &self.choice_shape]),
            "choosing": buffer(&mut self.choosing, "bool", &[rows]),
            "ending": buffer(&mut self.ending, "bool", &[&[self.slots]]),
            "status": buffer(&mut self.status, "int64", &[rows, &[self.columns.len()]]),
            "events": self.columns[COLUMNS.len()..][..self.events],
            "counts": self.columns[COLUMNS.len() + self.events..],
        })
    }

    pub fn arrays(&mut self, slot: usize, seat: usize) -> Arrays<'_> {
        Arrays { buffers: &mut self.arrays, row: slot * self.seats + seat }
    }

    pub fn clear_arrays(&mut self, slot: usize) {
        for (bytes, size) in &mut self.arrays {
            bytes[slot * self.seats * *size..][..self.seats * *size].fill(0);
        }
    }

    pub fn choices(&self, slot: usize, seat: usize) -> &[u16] {
        let size = self.choice_shape.iter().product::<usize>();
        &self.choices[(slot * self.seats + seat) * size..][..size]
    }

    pub fn is_over(&self, slot: usize) -> bool {
        self.status[slot * self.seats * self.columns.len()] != 0
    }

    pub fn clear_status(&mut self, slot: usize) {
        self.status_of(slot).fill(0);
    }

    /// Sets the values of [`COLUMNS`].
    pub fn set_status(&mut self, slot: usize, seat: usize, values: [i64; COLUMNS.len()]) {
        let width = self.columns.len();
        self.status_of(slot)[seat * width..][..COLUMNS.len()].copy_from_slice(&values);
    }

    pub fn events(&mut self, slot: usize) -> Tally<'_> {
        self.tally(slot, COLUMNS.len())
    }

    pub fn counts(&mut self, slot: usize) -> Tally<'_> {
        self.tally(slot, COLUMNS.len() + self.events)
    }

    fn tally(&mut self, slot: usize, first_column: usize) -> Tally<'_> {
        Tally { stride: self.columns.len(), numbers: &mut self.status_of(slot)[first_column..] }
    }

    fn status_of(&mut self, slot: usize) -> &mut [i64] {
        let size = self.seats * self.columns.len();
        &mut self.status[slot * size..][..size]
    }
}
