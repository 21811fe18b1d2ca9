//! Users' text, made harmless and measured.

use unicode_width::UnicodeWidthStr;

use crate::process::{Os, Platform};

/// Text that is harmless in a terminal or a CI log, on one line.
pub fn plain(text: &str) -> String {
    let text = escaped(text);
    match opens_command(&text) {
        true => text.replacen(':', COLON, 1),
        false => text,
    }
}

/// Like [`plain`], but line breaks stay and tabs become spaces.
pub fn plain_lines(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|line| plain(&line.replace('\t', "    "))).collect();
    lines.join("\n") + if text.ends_with('\n') { "\n" } else { "" }
}

/// How many columns of a terminal the text takes.
pub fn width(text: &str) -> usize {
    text.width()
}

/// The text, with spaces after it up to `columns`.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// How a colon is spelt where it would open a command.
const COLON: &str = "\\x3A";

/// GitHub reads a log line that starts with `::` as a command.
fn opens_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

/// The text with every character that [`spelling`] names spelt out. Doing it twice changes nothing.
pub(super) fn escaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match spelling(&text[..at], character) {
            Some(spelt) => result.push_str(&spelt),
            None => result.push(character),
        }
    }
    result
}

/// What to show in place of a character that cannot be seen, or that a log would act on.
pub(super) fn spelling(before: &str, character: char) -> Option<String> {
    Some(match character {
        // `##[`, `##vso[` and `##teamcity[` are commands anywhere in a line.
        '[' if before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##") => "\\x5B".into(),
        ' '..='~' => return None,
        '\t' => "\\t".into(),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\0'..='\x7F' => format!("\\x{:02X}", character as u32),
        '\u{A0}' => "<NBSP>".into(),
        '\u{FEFF}' => "<BOM>".into(),
        _ if is_invisible(character) => code_point(character),
        _ => return None,
    })
}

pub(super) fn code_point(character: char) -> String {
    format!("<U+{:04X}>", character as u32)
}

/// Controls, odd spaces, Unicode's default-ignorable characters, and what XML forbids.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
            | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FFA0}'
            | '\u{FFF0}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}' | '\u{1BCA0}'..='\u{1BCA3}'
            | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

pub(super) fn char_width(character: char) -> usize {
    unicode_width::UnicodeWidthChar::width(character).unwrap_or(0)
}

/// The longest start of the text that fits. A flood of zero-width marks does not fit either.
fn start(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let mut characters = text.char_indices().enumerate();
    let over = characters.find(|&(count, (_, character))| {
        used += char_width(character);
        used > columns || count > columns.saturating_mul(4)
    });
    over.map_or(text, |(_, (at, _))| &text[..at])
}

/// The escaped text, with `…` in place of an end that does not fit.
pub(super) fn clip(text: &str, columns: usize) -> String {
    let text = escaped(text);
    match start(&text, columns).len() == text.len() {
        true => text,
        false => format!("{}…", start(&text, columns.saturating_sub(1))),
    }
}

/// The escaped text, with `…` in place of a middle that does not fit: names differ at their ends.
pub(super) fn shorten(text: &str, columns: usize) -> String {
    let text = escaped(text);
    if start(&text, columns).len() == text.len() {
        return text;
    }
    let head = start(&text, columns / 3);
    let reversed: String = text.chars().rev().collect();
    let tail = start(&reversed, columns.saturating_sub(width(head) + 1)).len();
    format!("{head}…{}", &text[text.len() - tail..])
}

/// One line of text, escaped and broken at spaces where it can be.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    // A file's name or an option must stay whole, so hyphens are no place to break.
    let options = textwrap::Options::new(columns.max(2)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&escaped(text), options).into_iter().map(String::from).collect()
}

/// Lines of text for a page: tabs stay, and whatever else cannot be seen is spelt out.
pub(super) fn escaped_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(escaped).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// The symbol, or the nearest one that an old console's font has.
pub fn symbol(wanted: &'static str) -> &'static str {
    match wanted {
        _ if Os::has_symbols() => wanted,
        "✓" => "√",
        "✗" => "×",
        _ => ":",
    }
}

/// One word of a command, for the system's usual shell.
pub fn shell_word(word: &str) -> String {
    if Os::HAS_UNIX_SHELL { unix_word(word) } else { powershell_word(word) }
}

/// What cannot be printed is given by its number.
fn powershell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/\\._-=+:".contains(letter);
    // It would split `-std=c++2a.x` at the dot, or at a colon.
    let is_split = word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_split && escaped(word) == word {
        return word.to_owned();
    }
    // It takes the curly quotes for quotes too.
    let quoted = |letter: char| letter.to_string().repeat(1 + usize::from("'‘’‚‛".contains(letter)));
    let coded = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && is_plain(byte.into()) => char::from(byte).to_string(),
        _ => format!("$([char]{unit})"),
    };
    match escaped(word) == word {
        true => format!("'{}'", word.chars().map(quoted).collect::<String>()),
        false => format!("\"{}\"", word.encode_utf16().map(coded).collect::<String>()),
    }
}

/// What cannot be printed goes in `$'…'`, so it still names the same file.
fn unix_word(word: &str) -> String {
    if let (true, Ok(quoted)) = (escaped(word) == word, shlex::try_quote(word)) {
        return quoted.into_owned();
    }
    let spell = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("$'{}'", word.bytes().map(spell).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_acts_on_a_terminal_or_a_log() {
        assert_eq!(plain("a\x1b[2J\r\n\u{9b}\u{202e}"), "a\\x1B[2J\\r\\n<U+009B><U+202E>");
        assert_eq!(plain("x ##[error] ##vso[task] a[0]"), "x ##\\x5Berror] ##vso\\x5Btask] a[0]");
        assert_eq!(plain_lines("std::cout\r\n\t::error::x\n"), "std::cout\n    \\x3A:error::x\n");
    }

    #[test]
    fn korean_takes_two_columns_in_either_normal_form() {
        let decomposed = "\u{1106}\u{1175}\u{11AB}\u{1109}\u{116E}";
        assert_eq!(plain(decomposed), decomposed);
        assert_eq!([pad("민수", 6), pad(decomposed, 6)], ["민수  ".to_owned(), format!("{decomposed}  ")]);
        assert_eq!([clip("가나다라", 6), shorten("가나다라마바.c", 9)], ["가나…", "가…마바.c"]);
    }

    #[test]
    fn wrapping_prefers_spaces() {
        assert_eq!(wrap("one two three abcdefghij", 7), ["one two", "three", "abcdefg", "hij"]);
    }

    #[test]
    fn powershell_gets_its_own_quotes() {
        let words = ["a/민수.c", "it's $x", "a’b", "a,b", "-DX=1.5", "--case=1.5", "", "a\n$"];
        let quoted = r#"a/민수.c 'it''s $x' 'a’’b' 'a,b' '-DX=1.5' --case=1.5 '' "a$([char]10)$([char]36)""#;
        assert_eq!(words.map(powershell_word).join(" "), quoted);
    }

    #[test]
    fn a_shell_reads_back_every_word() {
        for word in ["a.c", "내 풀이 (1).c", "it's $HOME", "a\nb\x1b1", "##[x]"] {
            let script = format!("printf %s {}", unix_word(word));
            assert_eq!(plain(&script), script);
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }
}
