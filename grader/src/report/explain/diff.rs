//! A diff as numbered lines, with what differs marked and what is invisible spelt out.

use std::borrow::Cow;

use crate::model::text::{count, grouped};
use crate::model::{CaseResult, Diff, DiffLine, DiffRow, Mismatch, look_alikes};
use crate::report::line::{Line, Tone, hanging};
use crate::report::text::{char_width, code_point, escaped, spelling, symbol, width};

/// A case's diff; made from its first difference where the evidence was not kept.
pub fn of(case: &CaseResult) -> Option<Cow<'_, Diff>> {
    match case.evidence.as_ref().and_then(|evidence| evidence.diff.as_ref()) {
        Some(diff) => Some(Cow::Borrowed(diff)),
        None => case.mismatch.as_deref().map(from_mismatch).map(Cow::Owned),
    }
}

fn from_mismatch(mismatch: &Mismatch) -> Diff {
    let (expected, actual) = (mismatch.expected.chars(), mismatch.actual.chars());
    let start = expected.clone().zip(actual.clone()).take_while(|(a, b)| a == b).count();
    let shorter = expected.clone().count().min(actual.clone().count());
    let end = expected.rev().zip(actual.rev()).take(shorter - start).take_while(|(a, b)| a == b).count();
    let side = |text: &String| {
        let marks = vec![[start, text.chars().count() - end]];
        Some(DiffLine { number: mismatch.line, text: text.clone(), marks })
    };
    let row = DiffRow { expected: side(&mismatch.expected), actual: side(&mismatch.actual), differs: true };
    Diff { rows: vec![row], ..Diff::default() }
}

/// `2 lines differ; expected 10 lines, got 9`. Empty when that was not counted, or there is one line.
pub fn extent(diff: &Diff) -> String {
    let verb = if diff.differing_lines == 1 { "differs" } else { "differ" };
    let (differing, expected) = (diff.differing_lines, count(diff.expected_lines, "line"));
    match diff.actual_lines {
        _ if differing == 0 => String::new(),
        1 if diff.expected_lines == 1 => String::new(),
        actual if actual == diff.expected_lines => format!("{} of {expected} {verb}", grouped(differing)),
        actual => {
            format!("{} {verb}; expected {expected}, got {}", count(differing, "line"), grouped(actual))
        }
    }
}

/// A row, with what goes around it.
pub struct Shown<'a> {
    pub row: &'a DiffRow,
    /// Whether lines are left out before it.
    pub follows_gap: bool,
    /// Names characters that only look the same. The case's message does that for the first difference.
    pub remark: Option<String>,
}

pub fn shown(diff: &Diff) -> impl Iterator<Item = Shown<'_>> {
    let (mut last, mut is_past_first) = ([None; 2], false);
    diff.rows.iter().map(move |row| {
        let mut follows_gap = false;
        for (last, line) in last.iter_mut().zip([&row.expected, &row.actual]) {
            let Some(line) = line else { continue };
            follows_gap |=
                last.replace(line.number).is_some_and(|last: u64| line.number > last.saturating_add(1));
        }
        let pair = row.expected.as_ref().zip(row.actual.as_ref()).filter(|_| is_past_first);
        let remark = pair.and_then(|(expected, actual)| {
            let from =
                |line: &DiffLine, mark: &[usize; 2]| String::from_iter(line.text.chars().skip(mark[0]));
            let mut marks = expected.marks.iter().zip(&actual.marks);
            marks.find_map(|(a, b)| look_alikes(&from(expected, a), &from(actual, b)))
        });
        // What cannot be seen is spelt out in the row itself.
        let remark = remark.filter(|remark| escaped(remark) == *remark);
        is_past_first |= row.differs;
        Shown { row, follows_gap, remark }
    })
}

/// One character of a line, as it is shown.
pub struct Cell {
    pub text: String,
    pub marked: bool,
    /// True when `text` stands for a character that cannot be seen.
    pub spelt: bool,
}

pub fn cells(line: &DiffLine) -> Vec<Cell> {
    let content = line.text.trim_end().len();
    let is_marked = |index: usize| line.marks.iter().any(|&[from, to]| (from..to).contains(&index));
    let characters: Vec<_> = line.text.char_indices().collect();
    let is_word = |index: usize| characters.get(index).is_some_and(|(_, c)| *c != ' ') && is_marked(index);
    let cell = |(index, &(at, character)): (usize, &(usize, char))| {
        let marked = is_marked(index);
        // One space between two differing words is not itself the difference.
        let between_words = || index > 0 && is_word(index - 1) && is_word(index + 1);
        let spelt = match character {
            ' ' => (at >= content || (marked && !between_words())).then(|| "·".to_owned()),
            _ => spelling(&line.text[..at], character)
                .or_else(|| (marked && char_width(character) == 0).then(|| code_point(character))),
        };
        Cell { marked, spelt: spelt.is_some(), text: spelt.unwrap_or_else(|| character.into()) }
    };
    characters.iter().enumerate().map(cell).collect()
}

/// The cells that fit in `columns`, from a little before the first difference.
fn window(line: &DiffLine, columns: usize) -> Vec<Cell> {
    let mut cells = cells(line);
    let ellipsis = || Cell { text: "…".into(), marked: false, spelt: false };
    let fitting = |cells: &mut dyn Iterator<Item = &Cell>, room: usize| {
        let mut used = 0;
        let fits = |cell: &&Cell| {
            used += width(&cell.text);
            used <= room
        };
        cells.take_while(fits).count()
    };
    let first = line.marks.first().map_or(0, |mark| mark[0].min(cells.len()));
    // This depends only on what precedes the difference, so both sides of a row move alike.
    if span(&cells[..first]) > columns * 3 / 4 {
        let kept = fitting(&mut cells[..first].iter().rev(), columns / 3);
        cells.splice(..first - kept, [ellipsis()]);
    }
    if span(&cells) > columns {
        cells.truncate(fitting(&mut cells.iter(), columns - 1));
        cells.push(ellipsis());
    }
    cells
}

pub fn span(cells: &[Cell]) -> usize {
    cells.iter().map(|cell| width(&cell.text)).sum()
}

/// The width of the lines' numbers.
pub fn digits(diff: &Diff) -> usize {
    let sides = diff.rows.iter().flat_map(|row| [&row.expected, &row.actual]).flatten();
    sides.map(|line| line.number).max().unwrap_or(0).to_string().len()
}

pub fn gutter(sign: &str, tone: Tone, number: u64, digits: usize) -> Line {
    Line::new(tone, sign).with(Tone::Dim, format!(" {number:>digits$} │ "))
}

/// A gutter with no number.
pub fn blank(digits: usize) -> Line {
    Line::new(Tone::Dim, format!("  {:digits$} │ ", ""))
}

/// Stands for lines that are left out.
pub fn gap(digits: usize) -> Line {
    Line::new(Tone::Dim, format!("  {:digits$} {}", "", symbol("⋮")))
}

/// The cells after a gutter, in the second tone where they are marked.
pub fn painted(gutter: Line, cells: &[Cell], tones: [Tone; 2]) -> Line {
    cells.iter().fold(gutter, |line, cell| line.with(tones[usize::from(cell.marked)], &cell.text))
}

/// `^` under each marked cell.
pub fn carets(cells: &[Cell]) -> String {
    let under = |cell: &Cell| if cell.marked { "^" } else { " " }.repeat(width(&cell.text));
    cells.iter().map(under).collect::<String>().trim_end().to_owned()
}

/// The line, with an empty mark where only the other side has one, so that both are windowed alike.
fn anchored(line: &DiffLine, other: Option<&DiffLine>) -> DiffLine {
    let mut line = line.clone();
    if let (true, Some(&[from, _])) = (line.marks.is_empty(), other.and_then(|other| other.marks.first())) {
        line.marks.push([from, from]);
    }
    line
}

pub fn lines(diff: &Diff, columns: usize) -> Vec<Line> {
    let digits = digits(diff);
    let room = columns.saturating_sub(digits + 5).max(16);
    let draw = |sign: &str, number: u64, cells: &[Cell], tone: Tone, mark: Tone| {
        painted(gutter(sign, tone, number, digits), cells, [tone, mark])
    };
    let extent = extent(diff);
    let legend = Line::new(Tone::Dim, "diff (")
        .with(Tone::Good, "- expected")
        .with(Tone::Dim, ", ")
        .with(Tone::Bad, "+ output")
        .with(Tone::Dim, if extent.is_empty() { ")" } else { "): " });
    let mut lines = hanging(legend, Tone::Dim, &extent, columns);
    let mut pointed = false;
    for Shown { row, follows_gap, remark } in shown(diff) {
        lines.extend(follows_gap.then(|| gap(digits)));
        if !row.differs {
            let context = row.actual.as_ref().or(row.expected.as_ref());
            lines.extend(
                context.map(|line| draw(" ", line.number, &window(line, room), Tone::Plain, Tone::Plain)),
            );
            continue;
        }
        let sides = [
            ("-", &row.expected, &row.actual, Tone::Good, Tone::GoodMark),
            ("+", &row.actual, &row.expected, Tone::Bad, Tone::BadMark),
        ];
        let (mut pointer, mut whole) = (String::new(), true);
        for (sign, line, other, tone, mark) in sides {
            let Some(line) = line else { continue };
            let cells = window(&anchored(line, other.as_ref()), room);
            let empty = if cells.is_empty() { "(empty line)" } else { "" };
            lines.push(draw(sign, line.number, &cells, tone, mark).with(Tone::Dim, empty));
            pointer = Some(carets(&cells)).filter(|carets| !carets.is_empty()).unwrap_or(pointer);
            whole &= cells.iter().all(|cell| cell.marked);
        }
        // Under lines that differ from end to end, carets say nothing after the first time.
        if !pointer.is_empty() && row.expected.is_some() && row.actual.is_some() && !(whole && pointed) {
            lines.push(blank(digits).with(Tone::Bad, pointer));
            pointed = true;
        }
        lines.extend(remark.map(|remark| blank(digits).with(Tone::Notice, remark)));
    }
    lines
}
