//! Where the system's libraries print `\n` as CRLF, this undoes it, so that a program's text is what it
//! would be on a judge.

use std::io::{self, Read, Write};

use bstr::ByteSlice;

use super::{Os, Platform};

#[derive(Default)]
pub(super) struct LineEnds {
    /// A carriage return at the end of a piece waits for what follows it.
    is_return_held: bool,
}

impl LineEnds {
    /// Passes on the next piece of a stream, and returns how many bytes that made.
    pub fn pass(&mut self, piece: &[u8], sink: &mut dyn Write) -> io::Result<u64> {
        if Os::PRINTS_CRLF {
            let text = self.normalised(piece);
            sink.write_all(&text).map(|()| text.len() as u64)
        } else {
            sink.write_all(piece).map(|()| piece.len() as u64)
        }
    }

    pub fn finish(&mut self, sink: &mut dyn Write) -> io::Result<u64> {
        if std::mem::take(&mut self.is_return_held) { sink.write_all(b"\r").map(|()| 1) } else { Ok(0) }
    }

    /// Passes on a whole stream.
    pub fn copy(mut source: impl Read, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<u64> {
        let (mut ends, mut total) = (Self::default(), 0);
        while let length @ 1.. = source.read(buffer)? {
            total += ends.pass(&buffer[..length], sink)?;
        }
        Ok(total + ends.finish(sink)?)
    }

    fn normalised(&mut self, piece: &[u8]) -> Vec<u8> {
        let held: &[u8] = if self.is_return_held { b"\r" } else { b"" };
        let mut text = [held, piece].concat().replace("\r\n", "\n");
        self.is_return_held = text.pop_if(|last| *last == b'\r').is_some();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_return_goes_from_each_line_end_however_the_stream_is_cut() {
        let printed = b"a\r\nb\r\r\n\rc\n\r\n\r";
        for size in 1..=printed.len() {
            let mut ends = LineEnds::default();
            let mut text: Vec<u8> = printed.chunks(size).flat_map(|piece| ends.normalised(piece)).collect();
            ends.finish(&mut text).unwrap();
            assert_eq!(text, b"a\nb\r\n\rc\n\n\r", "{size}");
        }
    }
}
