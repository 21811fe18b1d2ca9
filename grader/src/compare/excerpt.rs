//! The start or the end of a text of any size.

use std::io::{self, Read};

use bstr::ByteSlice;

use super::clip::{ellipsis, fitting_start};
use super::lines::unfinished_character;
use crate::model::{Excerpt, text};

const START_LINES: usize = 8;
const START_COLUMNS: usize = 72;
const START_BYTES: usize = 600;
const START_BYTES_READ: u64 = 16 * 1024;

const END_LINES: usize = 20;
/// Wide, since an error's cause often ends a long line.
const END_COLUMNS: usize = 240;
const END_BYTES: usize = 2000;

/// The first few lines of `text`, whose size is `total_bytes`.
pub fn start_of(text: impl Read, total_bytes: u64) -> io::Result<Excerpt> {
    let mut head = Vec::with_capacity(total_bytes.min(START_BYTES_READ) as usize);
    text.take(START_BYTES_READ).read_to_end(&mut head)?;
    let is_partial = (head.len() as u64) < total_bytes;
    let ends_mid_line = is_partial && !head.ends_with(b"\n");
    if is_partial {
        head.truncate(head.len() - unfinished_character(&head));
    }
    let (mut shown, cut) = first_lines(head.lines(), START_LINES, START_COLUMNS, START_BYTES);
    if ends_mid_line
        && head.lines().nth(shown.len()).is_none()
        && let Some(last) = shown.last_mut().filter(|last| !last.ends_with('…'))
    {
        last.push('…');
    }
    Ok(Excerpt { text: shown.join("\n"), total_bytes, clipped: cut || is_partial })
}

/// The last few lines of a stream of `total_bytes` that ends with `tail`.
pub fn end_of(mut tail: &[u8], total_bytes: u64) -> Excerpt {
    let is_partial = (tail.len() as u64) < total_bytes;
    if is_partial {
        // The rest of a character whose start was lost.
        tail = &tail[tail.iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count()..];
    }
    let (mut shown, cut) = first_lines(tail.lines().rev(), END_LINES, END_COLUMNS, END_BYTES);
    shown.reverse();
    if is_partial
        && tail.lines().nth(shown.len()).is_none()
        && let Some(first) = shown.first_mut()
    {
        first.insert(0, '…');
    }
    Excerpt { text: shown.join("\n"), total_bytes, clipped: cut || is_partial }
}

/// As many clipped lines as the limits allow, and whether anything was left out.
fn first_lines<'a>(
    lines: impl Iterator<Item = &'a [u8]>,
    most_lines: usize,
    columns: usize,
    most_bytes: usize,
) -> (Vec<String>, bool) {
    let (mut shown, mut bytes, mut any_cut) = (Vec::new(), 0, false);
    for line in lines {
        let kept = fitting_start(line, columns);
        let clipped = text::from_bytes(&line[..kept]) + ellipsis(kept < line.len());
        bytes += clipped.len() + 1;
        if shown.len() == most_lines || bytes > most_bytes {
            return (shown, true);
        }
        any_cut |= kept < line.len();
        shown.push(clipped);
    }
    (shown, any_cut)
}
