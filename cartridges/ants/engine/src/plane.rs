//! A bitset of cells in row-major order, processed a word at a time.

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::grid::{Grid, MAX_SIDE};

/// Cells are named by [`Grid::index`]. Bits past the last cell are always 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    area: usize,
    words: Vec<u64>,
}

impl Plane {
    pub fn empty(grid: Grid) -> Self {
        Self { area: grid.area(), words: vec![0; grid.area().div_ceil(64)] }
    }

    pub fn of(grid: Grid, indexes: impl IntoIterator<Item = usize>) -> Self {
        let mut plane = Self::empty(grid);
        indexes.into_iter().for_each(|index| plane.insert(index));
        plane
    }

    pub fn fits(&self, grid: Grid) -> bool {
        self.area == grid.area()
    }

    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn insert(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub fn remove(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    /// Inserts `length` cells, fewer than 64, from `start` on.
    pub fn insert_span(&mut self, start: usize, length: usize) {
        let (span, word, bit) = ((1 << length) - 1, start / 64, start % 64);
        self.words[word] |= span << bit;
        if bit + length > 64 {
            self.words[word + 1] |= span >> (64 - bit);
        }
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn indexes(&self) -> impl Iterator<Item = usize> {
        ones(self.words.iter().copied())
    }

    /// Writes a 0 or a 1 for each cell.
    pub fn write_bytes(&self, out: &mut [u8]) {
        // Copies a byte eight times, keeps another bit of each copy, and carries that to its top.
        let spread = |bits: u8| {
            let kept = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            (((kept + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & 0x0101_0101_0101_0101).to_le_bytes()
        };
        let (whole, rest) = out.as_chunks_mut::<64>();
        for (cells, word) in whole.iter_mut().zip(&self.words) {
            cells.copy_from_slice(word.to_le_bytes().map(spread).as_flattened());
        }
        for (cell, index) in rest.iter_mut().zip(whole.len() * 64..) {
            *cell = self.contains(index).into();
        }
    }

    /// The same as `indexes().nth(place)`, but a word at a time.
    pub fn nth(&self, mut place: usize) -> Option<usize> {
        for (number, &word) in self.words.iter().enumerate() {
            match place.checked_sub(word.count_ones() as usize) {
                Some(rest) => place = rest,
                None => return ones([word].into_iter()).nth(place).map(|bit| number * 64 + bit),
            }
        }
        None
    }

    pub fn not(&self) -> Self {
        let mut words: Vec<_> = self.words.iter().map(|word| !word).collect();
        if let Some(last) = words.get_mut(self.area / 64) {
            *last &= (1 << (self.area % 64)) - 1;
        }
        Self { area: self.area, words }
    }

    /// Inserts the cells that are in both.
    pub fn insert_common(&mut self, one: &Self, other: &Self) {
        for ((word, one), other) in self.words.iter_mut().zip(&one.words).zip(&other.words) {
            *word |= one & other;
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own | other)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own & other)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own & !other)
    }

    fn combine(&self, other: &Self, by: impl Fn(u64, u64) -> u64) -> Self {
        let words = self.words.iter().zip(&other.words).map(|(&own, &other)| by(own, other));
        Self { area: self.area, words: words.collect() }
    }
}

/// The positions of the bits that are set.
fn ones(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let (mut word, mut end) = (0_u64, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            word = words.next()?;
            end += 64;
        }
        let position = end - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(position)
    })
}

/// A plane that is `[value, run, value, run, …]` in JSON.
pub struct Runs(pub Plane);

impl Serialize for Runs {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Plane { area, words } = &self.0;
        let mut value = words[0] & 1;
        // A run starts wherever a bit differs from the one before it.
        let edges = words.iter().scan(value, |before, &word| {
            Some(word ^ (word << 1 | std::mem::replace(before, word >> 63)))
        });
        let mut runs = to.serialize_seq(None)?;
        let mut start = 0;
        for end in ones(edges).filter(|edge| edge < area).chain([*area]) {
            runs.serialize_element(&(value as u8))?;
            runs.serialize_element(&((end - start) as u32))?;
            (value, start) = (value ^ 1, end);
        }
        runs.end()
    }
}

/// Packed as its area and its bytes, less the zeros at the end.
impl Serialize for Plane {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        struct Bytes<'a>(&'a [u8]);
        impl Serialize for Bytes<'_> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_bytes(self.0)
            }
        }
        let used = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let words: Vec<_> = self.words[..used].iter().map(|word| word.to_le_bytes()).collect();
        (self.area, Bytes(words.as_flattened())).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Plane {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (area, bytes) = <(usize, &[u8])>::deserialize(from)?;
        let corrupt = || de::Error::custom("cells outside the grid");
        if area > MAX_SIDE * MAX_SIDE || bytes.len() > area.div_ceil(64) * 8 {
            return Err(corrupt());
        }
        let mut words = vec![0; area.div_ceil(64)];
        for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        match words.get(area / 64) {
            Some(last) if last >> (area % 64) != 0 => Err(corrupt()),
            _ => Ok(Self { area, words }),
        }
    }
}
