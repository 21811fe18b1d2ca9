//! The solution-by-case grid: a row for each solution, a mark for each case.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Detail, Layout};
use super::scores;
use super::table::{self, Align, GAP};
use crate::model::text::{count, grouped, millis};
use crate::model::{CaseResult, ProblemResult, Report, SolutionResult, Verdict};
use crate::report::class::{is_partial, starred};
use crate::report::findings::has_judge_error;
use crate::report::line::{Line, Tone, hanging};
use crate::report::overview::Standing;
use crate::report::text::{escaped, shorten, symbol, width};
use crate::report::{explain, overview};

/// Up to this many solutions, each gets a row.
const ALL_ROWS: usize = 120;
/// Past that, this many of those that did not do as expected.
const FAILING_ROWS: usize = 40;
/// …and this many other problems, as a count of their verdicts.
const COUNTED_PROBLEMS: usize = 15;
/// The columns that long names leave to the marks.
const LEAST_MARKS: usize = 20;
/// The columns of the sign before a name.
const SIGN: usize = 2;

/// Solutions under one heading.
struct Block<'a> {
    problem: Option<&'a ProblemResult>,
    solutions: Vec<&'a SolutionResult>,
    /// The verdicts of those that get no row.
    others: BTreeMap<Verdict, u64>,
}

pub fn sections(report: &Report, layout: &Layout) -> Vec<Vec<Line>> {
    let columns = layout.columns();
    let blocks = blocks(report, layout.detail);
    let shown = || blocks.iter().flat_map(|block| &block.solutions);
    let labels: Vec<_> = blocks.iter().flat_map(|block| overview::labels(&block.solutions)).collect();

    // Every block has the same columns, so the figures line up down the whole page.
    let scored = shown().any(|solution| solution.author.is_some() || has_fractions(solution));
    let mut rows: Vec<_> = shown().map(|solution| figures(solution, scored)).collect();
    let most_cases = shown().map(|solution| solution.cases.len()).max().unwrap_or(0);
    let widest = labels.iter().map(|label| width(&escaped(label))).max().unwrap_or(0);
    let spare = |rows: &[Vec<Line>]| {
        let figures: usize =
            table::widths(rows).iter().filter(|&&width| width > 0).map(|width| width + GAP).sum();
        columns.saturating_sub(figures + 2 * GAP + SIGN)
    };
    // Where each case can have a mark, the count of accepted ones is the first thing to go.
    if !scored
        && most_cases <= LEAST_MARKS
        && widest + most_cases > spare(&rows)
        && !shown().any(|each| is_partial(each))
    {
        rows.iter_mut().for_each(|row| row[1] = Line::default());
    }
    let spare = spare(&rows);
    let label_room = spare.saturating_sub(most_cases.min(LEAST_MARKS)).max(spare / 2).max(12);
    for ((row, solution), label) in rows.iter_mut().zip(shown()).zip(labels) {
        row.insert(0, standing(solution).with(Tone::Plain, format!(" {}", shorten(label, label_room))));
    }
    let widths = table::widths(&rows);
    let mark_room = spare.saturating_sub(widest.min(label_room)).max(4);

    let (mut rows, mut sections) = (rows.into_iter(), Vec::new());
    for block in &blocks {
        let mut lines = block.problem.map(|problem| heading(problem, columns)).unwrap_or_default();
        for (solution, row) in block.solutions.iter().zip(&mut rows) {
            let row = table::row(row, &widths, |column| if column < 2 { Align::Left } else { Align::Right });
            lines.push(row.then(marks(solution, mark_room).indented(GAP)));
            if layout.detail == Detail::Verbose {
                lines.extend(cases(solution, columns));
            }
        }
        if !block.others.is_empty() {
            let counts = block.others.iter().map(|(verdict, &many)| format!("{} {verdict}", grouped(many)));
            let lead = Line::new(Tone::Dim, if block.solutions.is_empty() { "  " } else { "  and " });
            lines.extend(hanging(lead, Tone::Plain, &counts.collect::<Vec<_>>().join(", "), columns));
        }
        sections.push(lines);
        sections.extend(
            block.problem.into_iter().flat_map(|each| scores::groups(each, &block.solutions, columns)),
        );
    }
    let mut footer = legend(shown().copied(), most_cases > mark_room, columns);
    let left_out = report.solutions().count() - shown().count();
    if left_out > 0 {
        let more = count(left_out, if shown().next().is_some() { "more solution" } else { "solution" });
        footer.push(Line::new(Tone::Dim, format!("Not listed: {more}. -v lists them all.")));
    }
    sections.push(footer);
    sections
}

fn blocks(report: &Report, detail: Detail) -> Vec<Block<'_>> {
    let all = detail == Detail::Verbose || report.solutions().count() <= ALL_ROWS;
    let mut room = if all { usize::MAX } else { FAILING_ROWS };
    let (mut blocks, mut counted) = (Vec::new(), 0);
    for problem in report.problems.iter().filter(|problem| !problem.solutions.is_empty()) {
        let mut block = Block { problem: Some(problem), solutions: Vec::new(), others: BTreeMap::new() };
        for solution in &problem.solutions {
            if room > 0 && (all || !solution.ok || has_judge_error(solution)) {
                room -= 1;
                block.solutions.push(solution);
            } else {
                *block.others.entry(solution.verdict).or_default() += 1;
            }
        }
        counted += usize::from(block.solutions.is_empty());
        if !block.solutions.is_empty() || counted <= COUNTED_PROBLEMS {
            blocks.push(block);
        }
    }
    // A practice repository has one solution to each of many problems: headings would treble its length.
    let is_simple = |problem: &ProblemResult| {
        problem.solutions.len() <= 1
            && problem.time_limit_note.is_none()
            && overview::group_heads(problem).is_empty()
    };
    if detail != Detail::Verbose && blocks.len() > 5 && report.problems.iter().all(is_simple) {
        let solutions = blocks.into_iter().flat_map(|block| block.solutions).collect();
        return vec![Block { problem: None, solutions, others: BTreeMap::new() }];
    }
    blocks
}

fn heading(problem: &ProblemResult, columns: usize) -> Vec<Line> {
    let limits = format!("  {}", overview::limits(problem));
    let id = shorten(&problem.id, columns.saturating_sub(limits.len()).max(12));
    let mut lines = vec![Line::new(Tone::Strong, id).with(Tone::Dim, limits)];
    if let Some(note) = &problem.time_limit_note {
        lines.extend(hanging(Line::new(Tone::Dim, "  time limit: "), Tone::Dim, note, columns));
    }
    lines
}

/// Whether the count of accepted cases would not tell the score.
fn has_fractions(solution: &SolutionResult) -> bool {
    let lacks_points =
        solution.verdict == Verdict::Accepted && !solution.partial && solution.score < solution.max_score;
    lacks_points || solution.cases.iter().any(|case| case.verdict == Verdict::PartlyCorrect)
}

fn standing(solution: &SolutionResult) -> Line {
    match overview::standing(solution) {
        Standing::AsExpected => Line::new(Tone::Good, symbol("✓")),
        Standing::Unexpected => Line::new(Tone::Bad, symbol("✗")),
        Standing::Tolerated => Line::new(Tone::Plain, " "),
        Standing::Undecided => Line::new(Tone::Notice, "!"),
    }
}

/// A failure that was meant to happen is not shown as an alarm.
fn tone(solution: &SolutionResult, verdict: Verdict) -> Tone {
    match Tone::of(verdict) {
        Tone::Bad if solution.ok && solution.author.is_none() => Tone::Plain,
        tone => tone,
    }
}

fn figures(solution: &SolutionResult, scored: bool) -> Vec<Line> {
    let result = match solution.cases.len() {
        _ if scored => format!("{} pts", starred(solution.score, is_partial(solution))),
        0 => String::new(),
        _ => overview::tally(solution) + if is_partial(solution) { "*" } else { "" },
    };
    let peaks = overview::peaks(solution);
    let close = solution.cases.iter().any(|case| overview::is_close(solution, case));
    vec![
        Line::new(tone(solution, solution.verdict), solution.verdict.code()),
        Line::new(Tone::Plain, result),
        Line::new(
            if close { Tone::Notice } else { Tone::Plain },
            peaks.map(|(ms, _)| millis(ms)).unwrap_or_default(),
        ),
        Line::new(Tone::Dim, peaks.map(|(_, kib)| overview::memory(kib)).unwrap_or_default()),
    ]
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        _ => &verdict.code()[..1],
    }
}

/// A mark for each case, with a space between folders, or for each run of cases where they do not fit.
fn marks(solution: &SolutionResult, room: usize) -> Line {
    fn folder(case: &CaseResult) -> &str {
        case.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
    let cases = &solution.cases;
    let folders = cases.chunk_by(|a, b| folder(a) == folder(b)).count();
    let spaced = cases.len() + folders <= room + 1;
    let slots = cases.len().min(room);
    (0..slots).fold(Line::default(), |line, slot| {
        let run = &cases[slot * cases.len() / slots..(slot + 1) * cases.len() / slots];
        let verdicts = run.iter().map(|case| case.verdict);
        let worst = verdicts.min_by_key(|&verdict| (!verdict.is_failure(), verdict == Verdict::Accepted));
        let verdict = worst.unwrap_or_default();
        let gap =
            if spaced && slot > 0 && folder(&cases[slot - 1]) != folder(&cases[slot]) { " " } else { "" };
        line.with(Tone::Plain, gap).with(tone(solution, verdict), mark(verdict))
    })
}

fn legend<'a>(
    solutions: impl Iterator<Item = &'a SolutionResult>,
    squeezed: bool,
    columns: usize,
) -> Vec<Line> {
    let verdicts: BTreeSet<_> = solutions.flat_map(|each| &each.cases).map(|case| case.verdict).collect();
    if verdicts.iter().all(|&verdict| verdict == Verdict::Accepted) {
        return Vec::new();
    }
    let keys: Vec<_> = verdicts.iter().map(|&verdict| format!("{}={verdict}", mark(verdict))).collect();
    let squeezed = if squeezed { "; in long rows a mark is the worst of several" } else { "" };
    hanging(Line::new(Tone::Dim, "Cases: "), Tone::Dim, &(keys.join("  ") + squeezed), columns)
}

/// Each case's time and memory.
fn cases(solution: &SolutionResult, columns: usize) -> Vec<Line> {
    let row = |case: &CaseResult| {
        let measured = |text: String| if overview::is_measured(case) { text } else { String::new() };
        let mut remarks = explain::remarks(case);
        if overview::is_close(solution, case) {
            let share = 100.0 * case.cpu_ms / solution.time_limit_ms as f64;
            remarks.push(format!("{}% of the limit", grouped(share as u64)));
        }
        vec![
            Line::new(Tone::Plain, shorten(&case.name, columns / 3)),
            Line::new(tone(solution, case.verdict), case.verdict.code()),
            Line::new(Tone::Plain, measured(millis(case.cpu_ms))),
            Line::new(Tone::Dim, measured(overview::memory(case.memory_kib))),
            Line::new(Tone::Dim, remarks.join(", ")),
        ]
    };
    let rows: Vec<_> = solution.cases.iter().map(row).collect();
    let widths = table::widths(&rows);
    let align = |column| if matches!(column, 2 | 3) { Align::Right } else { Align::Left };
    rows.into_iter().map(|row| table::row(row, &widths, align).indented(4)).collect()
}
