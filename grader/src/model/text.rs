//! Bytes and quantities as text for people.

use std::fmt::Write;
use std::time::Duration;

use super::{KIB, MIB, in_millis};

/// Text in which each byte that is not UTF-8 is spelt `\xNN`, so that two such bytes look different.
pub fn from_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// `1 case`, `1,000 cases`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `0.4 ms`, `250 ms`, `1.5 s`.
pub fn millis(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{} ms", decimal(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", decimal(ms / 1000.0, 2)),
    }
}

pub fn duration(time: Duration) -> String {
    millis(in_millis(time))
}

/// `12 bytes`, `3.5 KiB`, `256 MiB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..KIB => count(bytes, "byte"),
        KIB..MIB => format!("{} KiB", decimal(bytes as f64 / KIB as f64, 1)),
        _ => format!("{} MiB", decimal(bytes as f64 / MIB as f64, 1)),
    }
}

/// At most `places` decimals, with no trailing zeros.
pub fn decimal(number: f64, places: usize) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    let text = format!("{:.places$}", number + 0.0);
    match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    }
}

/// `a, b, c and 7 more`.
pub fn some_of(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_bytes_stay_distinct() {
        assert_eq!(from_bytes(b"a\xff\xea\xb0\x80\xfe"), "a\\xFF가\\xFE");
    }

    #[test]
    fn quantities() {
        assert_eq!([count(1, "case"), count(1_002_003, "case")], ["1 case", "1,002,003 cases"]);
        assert_eq!([0.44, 250.2, 999.9, 1500.0].map(millis), ["0.4 ms", "250 ms", "1 s", "1.5 s"]);
        assert_eq!([12, 3584, 256 * MIB].map(size), ["12 bytes", "3.5 KiB", "256 MiB"]);
        assert_eq!([decimal(100.0, 2), decimal(-0.0, 2), decimal(100.0, 0)], ["100", "0", "100"]);
        assert_eq!(some_of(["a", "b", "c"], 2), "a, b and 1 more");
    }
}
