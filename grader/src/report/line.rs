//! A line of harmless text whose parts have tones. Formats without colour use its text alone.

use anstyle::{AnsiColor, Style};

use super::text;
use crate::model::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Dim,
    Strong,
    Good,
    Bad,
    Notice,
    /// The part of the answer that differs.
    GoodMark,
    /// The part of the output that differs.
    BadMark,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Skipped => Self::Dim,
            Verdict::JudgeError | Verdict::PartlyCorrect => Self::Notice,
            _ => Self::Bad,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Dim => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Notice => AnsiColor::Yellow.on_default(),
            Self::GoodMark => AnsiColor::Green.on_default().invert(),
            Self::BadMark => AnsiColor::Red.on_default().invert(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Line(Vec<(Tone, String)>);

impl Line {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().with(tone, text)
    }

    /// Adds any text: it is escaped here.
    pub fn with(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        let text = text::escaped(text.as_ref());
        match self.0.last_mut() {
            Some((last, before)) if *last == tone => before.push_str(&text),
            _ if text.is_empty() => {}
            _ => self.0.push((tone, text)),
        }
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn indented(self, columns: usize) -> Self {
        Self::new(Tone::Plain, " ".repeat(columns)).then(self)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, part)| text::width(part)).sum()
    }

    pub fn text(&self) -> String {
        text::plain(self.joined().trim_end())
    }

    /// The text with ANSI colour codes.
    pub fn coloured(&self) -> String {
        let (joined, safe) = (self.joined(), self.text());
        // Parts that are harmless apart can make a log command together; that line goes without colour.
        if safe != joined.trim_end() {
            return safe;
        }
        let mut left = safe.len();
        let paint = |(tone, part): &(Tone, String)| {
            let (style, part) = (tone.style(), &part[..part.len().min(left)]);
            left -= part.len();
            if part.is_empty() { String::new() } else { format!("{style}{part}{style:#}") }
        };
        self.0.iter().map(paint).collect()
    }

    fn joined(&self) -> String {
        self.0.iter().map(|(_, part)| part.as_str()).collect()
    }
}

/// One line of text after `lead`, broken to fit, with the later lines indented.
pub fn hanging(lead: Line, tone: Tone, text: &str, columns: usize) -> Vec<Line> {
    let indent = lead.width();
    let mut lead = Some(lead);
    let parts = text::wrap(text, columns.saturating_sub(indent).max(20)).into_iter();
    parts
        .map(|part| lead.take().unwrap_or_else(|| Line::default().indented(indent)).with(tone, part))
        .collect()
}

/// The lines without their tones, each with a line end.
pub fn text_of(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text() + "\n").collect()
}
