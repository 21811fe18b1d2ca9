//! Buffered reading of any part of a text, in bounded memory.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

pub const BUFFER_BYTES: usize = 64 * 1024;

/// The first read after a jump. Reads then grow, so that a glance costs little.
const FIRST_READ: usize = 1024;

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// Space, tab, LF, VT, FF or CR. The standard library's test leaves out VT.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// Spacing within a line.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

/// A position in a text, which reads up to the end of the selected part.
pub struct Scanner<'a> {
    source: &'a mut dyn Source,
    /// The bytes just before the source's own position.
    buffer: Vec<u8>,
    buffer_start: u64,
    filled: usize,
    capacity: usize,
    position: u64,
    end: u64,
    length: u64,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a mut dyn Source, capacity: usize) -> io::Result<Self> {
        let length = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let buffer = Vec::new();
        Ok(Self { source, buffer, buffer_start: 0, filled: 0, capacity, position: 0, end: length, length })
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// What is left of the selection.
    pub fn remaining(&self) -> Range<u64> {
        self.position..self.end
    }

    pub fn at_end(&self) -> bool {
        self.position >= self.end
    }

    pub fn select(&mut self, part: Range<u64>) {
        (self.position, self.end) = (part.start, part.end);
    }

    pub fn seek(&mut self, position: u64) {
        self.position = position;
    }

    pub fn advance(&mut self, bytes: usize) {
        self.position += bytes as u64;
    }

    /// Some of the next bytes: none only at the end of the selection.
    #[inline]
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        if self.at_end() {
            return Ok(&[]);
        }
        if self.position.wrapping_sub(self.buffer_start) >= self.filled as u64 {
            self.refill()?;
        }
        let end = (self.end - self.buffer_start).min(self.filled as u64);
        Ok(&self.buffer[(self.position - self.buffer_start) as usize..end as usize])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        // Starting a little early keeps a step back, to the start of a token or line, in the buffer.
        let history = self.capacity.min(FIRST_READ) / 2;
        if self.position != self.buffer_start + self.filled as u64 {
            self.buffer_start = self.position.saturating_sub(history as u64);
            self.filled = 0;
            self.source.seek(SeekFrom::Start(self.buffer_start))?;
        } else if self.filled == self.capacity {
            self.buffer.copy_within(self.filled - history.., 0);
            self.buffer_start += (self.filled - history) as u64;
            self.filled = history;
        }
        while self.buffer_start + self.filled as u64 <= self.position {
            let wanted = (self.filled * 8).max(FIRST_READ).min(self.capacity);
            let wanted = (self.length - self.buffer_start).min(wanted as u64) as usize;
            self.buffer.resize(wanted.max(self.buffer.len()), 0);
            match self.source.read(&mut self.buffer[self.filled..wanted]) {
                Ok(0) => return Err(io::Error::other("the file shrank while it was being compared")),
                Ok(read) => self.filled += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.chunk()?.first().copied())
    }

    /// Moves to the first byte that `find` finds, and returns it; or else to the end.
    #[inline]
    pub fn skip_to(&mut self, mut find: impl FnMut(&[u8]) -> Option<usize>) -> io::Result<Option<u8>> {
        while !self.at_end() {
            let chunk = self.chunk()?;
            let skipped = find(chunk).unwrap_or(chunk.len());
            let found = chunk.get(skipped).copied();
            self.advance(skipped);
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        self.skip_to(|chunk| chunk.iter().position(|&byte| !skip(byte)))
    }

    /// Shows `part` to `visit`, piece by piece, and keeps the selection.
    pub fn visit(&mut self, part: Range<u64>, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let selection = self.remaining();
        self.select(part);
        self.skip_to(|chunk| {
            visit(chunk);
            None
        })?;
        self.select(selection);
        Ok(())
    }

    /// A copy of `part`, which must be small.
    pub fn copy(&mut self, part: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.visit(part, |chunk| bytes.extend_from_slice(chunk))?;
        Ok(bytes)
    }

    /// `part` without the spacing at its end.
    pub fn trimmed(&mut self, part: Range<u64>) -> io::Result<Range<u64>> {
        let (mut end, mut step) = (part.end, 4);
        while end > part.start {
            let start = end.saturating_sub(step).max(part.start);
            let (mut offset, mut kept) = (start, None);
            self.visit(start..end, |chunk| {
                if let Some(last) = chunk.iter().rposition(|&byte| !is_space(byte)) {
                    kept = Some(offset + last as u64 + 1);
                }
                offset += chunk.len() as u64;
            })?;
            if let Some(kept) = kept {
                return Ok(part.start..kept);
            }
            (end, step) = (start, step.saturating_mul(2));
        }
        Ok(part.start..part.start)
    }
}

/// The two texts of a comparison.
pub struct Pair<'a> {
    pub answer: Scanner<'a>,
    pub output: Scanner<'a>,
}

/// An offset in each text.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub answer: u64,
    pub output: u64,
}

impl<'a> Pair<'a> {
    pub fn new(answer: &'a mut dyn Source, output: &'a mut dyn Source, capacity: usize) -> io::Result<Self> {
        Ok(Self { answer: Scanner::new(answer, capacity)?, output: Scanner::new(output, capacity)? })
    }

    pub fn place(&self) -> Place {
        Place { answer: self.answer.position, output: self.output.position }
    }

    pub fn seek(&mut self, place: Place) {
        self.answer.seek(place.answer);
        self.output.seek(place.output);
    }

    pub fn select(&mut self, answer: Range<u64>, output: Range<u64>) {
        self.answer.select(answer);
        self.output.select(output);
    }

    pub fn at_end(&self) -> bool {
        self.answer.at_end() && self.output.at_end()
    }

    /// Moves both texts past what they share, stopping early at the first byte that `stop` finds.
    pub fn skip_shared(&mut self, ignore_case: bool, stop: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.chunk()?, self.output.chunk()?);
            let available = answer.len().min(output.len());
            let shared = shared_prefix(answer, output, ignore_case, &stop);
            self.answer.advance(shared);
            self.output.advance(shared);
            if shared < available || available == 0 {
                return Ok(());
            }
        }
    }
}

/// How many bytes the two start with in common, before any at which to `stop`.
pub fn shared_prefix(answer: &[u8], output: &[u8], ignore_case: bool, stop: impl Fn(u8) -> bool) -> usize {
    let same = |(a, b): (&u8, &u8)| ((a == b) | (ignore_case & a.eq_ignore_ascii_case(b))) & !stop(*a);
    // Whole blocks with no early exit compile to vector instructions.
    let blocks = answer.as_chunks::<16>().0.iter().zip(output.as_chunks::<16>().0);
    let start =
        16 * blocks.take_while(|(a, b)| a.iter().zip(*b).fold(true, |all, pair| all & same(pair))).count();
    start + answer[start..].iter().zip(&output[start..]).take_while(|&pair| same(pair)).count()
}
