//! Reads a seat's array of choices, and logs those that were read, so that a match can be redone.

/// One seat's choices for one turn: an array of the mask's shape, less its first axis.
pub struct Choices<'a>(Source<'a>);

enum Source<'a> {
    Given { array: &'a [u16], log: &'a mut Vec<u8> },
    Logged(&'a mut dyn Iterator<Item = u8>),
}

/// In the log, this byte is followed by a choice that does not fit in one.
const WIDE: u8 = u8::MAX;

impl<'a> Choices<'a> {
    pub(crate) fn given(array: &'a [u16], log: &'a mut Vec<u8>) -> Self {
        Self(Source::Given { array, log })
    }

    pub(crate) fn logged(log: &'a mut dyn Iterator<Item = u8>) -> Self {
        Self(Source::Logged(log))
    }

    /// The choice at this place in row-major order. It is in range, but the mask may bar it.
    /// Each call takes a byte until the match ends, so read only the choices that matter.
    #[inline]
    pub fn at(&mut self, place: usize) -> usize {
        match &mut self.0 {
            Source::Given { array, log } => {
                let choice = array[place];
                match u8::try_from(choice) {
                    Ok(byte) if byte != WIDE => log.push(byte),
                    _ => log.extend([WIDE].into_iter().chain(choice.to_le_bytes())),
                }
                choice.into()
            }
            Source::Logged(log) => {
                let mut next = || log.next().unwrap_or(0);
                match next() {
                    WIDE => u16::from_le_bytes([next(), next()]).into(),
                    byte => byte.into(),
                }
            }
        }
    }
}
