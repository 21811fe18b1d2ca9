//! The failures: the first few in full, more as headlines, and a count of the rest.

use super::layout::{Detail, Layout};
use crate::model::text::count;
use crate::model::{CaseResult, Report};
use crate::report::explain::{self, Medium, Room};
use crate::report::findings::{self, Finding, Kind};
use crate::report::line::{Line, Tone, hanging};
use crate::report::text::{symbol, width};

/// No further failure is explained once this many lines are.
const EXPLAINED_LINES: usize = 160;
const HEADLINES: usize = 30;
const INDENT: usize = 2;

pub fn sections(report: &Report, layout: &Layout) -> Vec<Vec<Line>> {
    let verbose = layout.detail == Detail::Verbose;
    let findings = wanted(report, verbose);
    let cases = if verbose || findings.len() <= 6 { 3 } else { 1 };
    let room = Room {
        columns: layout.columns() - INDENT,
        lines: if verbose { 12 } else { 6 },
        cases: Some(cases),
        medium: Medium::Log,
    };
    let (mut sections, mut used, mut abridged) = (Vec::new(), 0, false);
    for finding in &findings {
        if used >= EXPLAINED_LINES && !verbose {
            break;
        }
        let lines = explained(finding, room);
        used += lines.len() + 1;
        let shown = finding.telling_cases(cases);
        abridged |= finding.cases.iter().zip(0..).any(|((_, case), at)| !case.hidden && !shown.contains(&at));
        sections.push(lines);
    }
    let rest = &findings[sections.len()..];
    let mut lines = listed(rest, layout.columns());
    if abridged || !rest.is_empty() {
        lines.push(Line::new(Tone::Dim, "Not every failing case is shown. `grader diff` shows them all."));
    }
    if findings
        .iter()
        .any(|finding| finding.cases.iter().all(|(_, case)| case.hidden) && !finding.cases.is_empty())
    {
        lines.push(Line::new(Tone::Dim, "`grader diff --show-hidden` explains the hidden cases."));
    }
    sections.push(lines);
    sections
}

pub fn headlines(report: &Report) -> Vec<Line> {
    listed(&wanted(report, false), usize::MAX)
}

pub fn in_full(
    report: &Report,
    columns: usize,
    mut expand: impl FnMut(&CaseResult) -> Option<CaseResult>,
) -> impl Iterator<Item = Vec<Line>> {
    let room = Room { columns: columns - INDENT, lines: usize::MAX, cases: None, medium: Medium::InFull };
    findings::all(report).into_iter().map(move |finding| {
        let whole: Vec<_> =
            finding.cases.iter().filter_map(|(solution, case)| Some((*solution, expand(case)?))).collect();
        if whole.is_empty() && !finding.cases.is_empty() {
            return Vec::new();
        }
        let cases = whole.iter().map(|(solution, case)| (*solution, case)).collect();
        [headline(&finding, columns), body(&Finding { cases, ..finding }, room)].concat()
    })
}

fn wanted(report: &Report, expected_too: bool) -> Vec<Finding<'_>> {
    findings::all(report)
        .into_iter()
        .filter(|finding| expected_too || finding.kind != Kind::Expected)
        .collect()
}

fn listed(findings: &[Finding], columns: usize) -> Vec<Line> {
    let (listed, rest) = findings.split_at(findings.len().min(HEADLINES));
    let mut lines: Vec<_> = listed.iter().flat_map(|finding| headline(finding, columns)).collect();
    if !rest.is_empty() {
        let solutions: usize = rest.iter().map(|finding| finding.solutions.len()).sum();
        lines.push(Line::new(Tone::Plain, format!("… and {}", count(solutions, "more failing solution"))));
    }
    lines
}

fn explained(finding: &Finding, room: Room) -> Vec<Line> {
    [headline(finding, room.columns + INDENT), body(finding, room)].concat()
}

fn body(finding: &Finding, room: Room) -> Vec<Line> {
    explain::finding(finding, room).into_iter().map(|line| line.indented(INDENT)).collect()
}

/// A path is never broken, so that a terminal can link it.
fn headline(finding: &Finding, columns: usize) -> Vec<Line> {
    let (tone, sign) = match finding.kind {
        Kind::Judge => (Tone::Notice, "!"),
        Kind::Expected => (Tone::Good, symbol("✓")),
        Kind::Unexpected | Kind::Known | Kind::Student => (Tone::Bad, symbol("✗")),
    };
    let subject =
        Line::new(tone, format!("{sign} ")).with(Tone::Strong, finding.subject()).with(Tone::Plain, ": ");
    let outcome = finding.outcome();
    match subject.width() + width(&outcome) <= columns {
        true => vec![subject.with(tone, outcome)],
        false => [vec![subject], hanging(Line::default().indented(INDENT), tone, &outcome, columns)].concat(),
    }
}
