//! The priority queue of a path search. It is a bucket queue, which is faster here than a heap.

/// A step adds less than this to a cell's total, so these buckets can be used in rotation.
const BUCKETS: usize = 16;
const NONE: u32 = u32::MAX;

/// Gives the cell of least total cost, then of least estimate, then the one that came first.
pub struct Frontier {
    /// In the order in which they came.
    entries: Vec<Entry>,
    /// For each total above `total`, the last entry of a linked list.
    buckets: [u32; BUCKETS],
    total: u32,
    /// The [`rank`] of each entry at `total`, the next one last.
    due: Vec<u64>,
}

struct Entry {
    cell: u16,
    estimate: u16,
    previous: u32,
}

impl Frontier {
    /// `total` is that of the first cell to be pushed.
    pub fn new(total: u32) -> Self {
        let (entries, due) = (Vec::with_capacity(1024), Vec::with_capacity(128));
        Self { entries, buckets: [NONE; BUCKETS], total, due }
    }

    /// `total` is no less than that of the last cell popped, as a consistent estimate ensures.
    #[inline]
    pub fn push(&mut self, cell: u16, total: u32, estimate: u16) {
        let (number, mut previous) = (self.entries.len() as u32, NONE);
        if total == self.total {
            // It is nearer the goal than the cell that led to it, so it belongs near the end.
            let rank = rank(estimate, number);
            let mut place = self.due.len();
            self.due.push(rank);
            while place > 0 && self.due[place - 1] < rank {
                self.due.swap(place - 1, place);
                place -= 1;
            }
        } else {
            previous = std::mem::replace(&mut self.buckets[total as usize % BUCKETS], number);
        }
        self.entries.push(Entry { cell, estimate, previous });
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u16> {
        if self.due.is_empty() {
            self.take_next_bucket()?;
        }
        self.due.pop().map(|rank| self.entries[rank as u32 as usize].cell)
    }

    fn take_next_bucket(&mut self) -> Option<()> {
        let mut totals = self.total..self.total + BUCKETS as u32;
        self.total = totals.find(|&total| self.buckets[total as usize % BUCKETS] != NONE)?;
        let mut number = std::mem::replace(&mut self.buckets[self.total as usize % BUCKETS], NONE);
        while let Some(entry) = self.entries.get(number as usize) {
            self.due.push(rank(entry.estimate, number));
            number = entry.previous;
        }
        self.due.sort_unstable_by(|one, other| other.cmp(one));
        Some(())
    }
}

fn rank(estimate: u16, number: u32) -> u64 {
    u64::from(estimate) << 32 | u64::from(number)
}
