//! A failure as lines of text, the same in the terminal, Markdown, JUnit and Gradescope.

pub mod diff;

use super::class::points;
use super::findings::Finding;
use super::line::{Line, Tone, hanging};
use super::text::{clip, shell_word, shorten, wrap};
use crate::model::text::{count, size, some_of};
use crate::model::{CaseResult, Evidence, Excerpt, SolutionResult, Speaker};

/// How much space an explanation may take.
#[derive(Clone, Copy)]
pub struct Room {
    pub columns: usize,
    /// The most lines of one excerpt or message.
    pub lines: usize,
    /// The most cases of one finding to show in full; none means all.
    pub cases: Option<usize>,
}

impl Room {
    /// For reports that are files, and so are read in a wider window than a terminal.
    pub const PAGE: Self = Self { columns: 110, lines: 12, cases: Some(3) };
}

/// Everything below a finding's headline.
pub fn finding(finding: &Finding, room: Room) -> Vec<Line> {
    let mut lines = Vec::new();
    let members = finding.members();
    if !members.is_empty() {
        let most = if room.cases.is_some() { 12 } else { usize::MAX };
        lines.extend(hanging(Line::default(), Tone::Dim, &some_of(members, most), room.columns));
    }
    lines.extend(message(finding.message(), room));
    let shown =
        room.cases.map_or_else(|| (0..finding.cases.len()).collect(), |most| finding.telling_cases(most));
    for (place, &index) in shown.iter().enumerate() {
        let (solution, result) = finding.cases[index];
        lines.extend((place > 0).then(Line::default));
        lines.extend(case(result, room));
        lines.extend(repeat(solution, result));
    }
    if shown.len() < finding.cases.len() {
        let others = finding.cases.iter().enumerate().filter(|(index, _)| !shown.contains(index));
        let names = others.map(|(_, (_, case))| format!("{} ({})", shorten(&case.name, 40), case.verdict));
        lines.extend(hanging(Line::new(Tone::Dim, "also: "), Tone::Plain, &some_of(names, 6), room.columns));
    }
    lines
}

/// A message of many lines, such as a compiler's. Its start matters most.
pub fn message(text: &str, room: Room) -> Vec<Line> {
    let text = text.trim_end().replace('\t', "    ");
    let lines: Vec<_> = text.lines().flat_map(|line| wrap(line, room.columns)).collect();
    let most = room.lines.saturating_mul(3);
    let more = (lines.len() > most).then(|| format!("… {}", count(lines.len() - most, "more line")));
    let shown = lines.iter().take(most).map(|line| Line::new(Tone::Plain, line));
    shown.chain(more.map(|more| Line::new(Tone::Dim, more))).collect()
}

/// One case: its verdict, the cause and the evidence.
pub fn case(case: &CaseResult, room: Room) -> Vec<Line> {
    let title =
        Line::new(Tone::Strong, format!("case {}", shorten(&case.name, room.columns.saturating_sub(32))))
            .with(Tone::Plain, ": ")
            .with(Tone::of(case.verdict), case.verdict.code())
            .with(Tone::Dim, remarks(case).iter().map(|remark| format!(", {remark}")).collect::<String>());
    let mut lines = vec![title];
    if case.hidden {
        return lines;
    }
    lines.extend(message(&case.message, room));
    if let Some(diff) = diff::of(case) {
        lines.extend(diff::lines(&diff, room.columns));
    }
    for hint in &case.hints {
        lines.extend(hanging(Line::new(Tone::Notice, "hint: "), Tone::Plain, hint, room.columns));
    }
    if let Some(evidence) = &case.evidence {
        excerpts(evidence).for_each(|(title, end, excerpt)| lines.extend(quoted(title, end, excerpt, room)));
        lines.extend(conversation(evidence, room));
    }
    lines
}

/// What is special about a case's result.
pub fn remarks(case: &CaseResult) -> Vec<String> {
    let flags = [(case.hidden, "hidden"), (case.cached, "cached"), (case.rerun_alone, "run again alone")];
    let mut remarks: Vec<_> =
        flags.iter().filter(|(set, _)| *set).map(|(_, word)| word.to_string()).collect();
    match (case.score, case.max_score) {
        (Some(score), Some(most)) if case.hidden || (0.0 < score && score < most) => {
            remarks.push(format!("{} of {} points", points(score), points(most)));
        }
        _ => {}
    }
    remarks
}

/// What narrows a solution's command to one case.
pub fn case_option(case: &CaseResult) -> String {
    let joint = if case.name.starts_with('-') { '=' } else { ' ' };
    format!("--case{joint}{}", shell_word(&case.name))
}

pub fn solution_command(solution: &SolutionResult) -> Option<String> {
    let words: Vec<_> = solution.repeat.iter().map(|word| shell_word(word)).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// The command that grades just this case again. It is never broken, so that it can be copied.
pub fn repeat(solution: &SolutionResult, case: &CaseResult) -> Option<Line> {
    let command = solution_command(solution).filter(|_| !case.hidden)?;
    Some(Line::new(Tone::Dim, "repeat: ").with(Tone::Plain, format!("{command} {}", case_option(case))))
}

/// Which end of a text an excerpt shows.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    First,
    Last,
}

/// The excerpts that there are, with their titles. An empty standard error is not worth a mention.
pub fn excerpts(evidence: &Evidence) -> impl Iterator<Item = (&'static str, End, &Excerpt)> {
    let all = [
        ("input", End::First, evidence.input.as_ref()),
        ("output", End::First, evidence.output.as_ref()),
        ("answer", End::First, evidence.answer.as_ref()),
        ("stderr", End::Last, evidence.stderr.as_ref().filter(|stderr| !stderr.text.is_empty())),
    ];
    all.into_iter().filter_map(|(title, end, excerpt)| Some((title, end, excerpt?)))
}

/// `input`, or `input (the start of 1.2 MiB)`.
pub fn excerpt_title(title: &str, end: End, excerpt: &Excerpt, clipped: bool) -> String {
    let end = if end == End::First { "start" } else { "end" };
    match clipped {
        true => format!("{title} (the {end} of {})", size(excerpt.total_bytes)),
        false if excerpt.text.is_empty() => format!("{title} (empty)"),
        false => title.to_owned(),
    }
}

fn quoted(title: &str, end: End, excerpt: &Excerpt, room: Room) -> Vec<Line> {
    let columns = room.columns.saturating_sub(4);
    let all: Vec<String> = match end {
        End::First => excerpt.text.lines().map(|line| clip(line, columns)).collect(),
        // A crash's last words are worth reading to their end.
        End::Last => {
            excerpt.text.lines().flat_map(|line| wrap(&line.replace('\t', "    "), columns)).collect()
        }
    };
    let shown = match end {
        End::First => &all[..all.len().min(room.lines)],
        End::Last => &all[all.len().saturating_sub(room.lines.saturating_mul(2))..],
    };
    let title = excerpt_title(title, end, excerpt, excerpt.clipped || shown.len() < all.len());
    let body = shown.iter().map(|line| Line::new(Tone::Dim, "  │ ").with(Tone::Plain, line));
    [Line::new(Tone::Dim, title)].into_iter().chain(body).collect()
}

pub fn speaker(from: Speaker) -> &'static str {
    match from {
        Speaker::Solution => "solution",
        Speaker::Interactor => "interactor",
    }
}

fn conversation(evidence: &Evidence, room: Room) -> Vec<Line> {
    let turns = &evidence.conversation;
    let turns = turns[turns.len().saturating_sub(room.lines.saturating_mul(2))..].iter().map(|turn| {
        let lead = Line::new(Tone::Dim, format!("  {:>10} │ ", speaker(turn.from)));
        let text = clip(&turn.text, room.columns.saturating_sub(lead.width()));
        lead.with(Tone::Plain, text)
    });
    let title = (turns.len() > 0).then(|| Line::new(Tone::Dim, "the end of the conversation"));
    title.into_iter().chain(turns).collect()
}
