use std::io::{self, Write};

use anstyle::AnsiColor;
use anyhow::Result;
use clap::Args;

use super::flags::Machine;
use super::given_format::GivenFormat;
use super::setter::{attend, problems};
use super::{Context, FOUND_FAULT, IMPOSSIBLE, SUCCESS};
use crate::model::text;
use crate::report::terminal::{Detail, Layout, paragraph};
use crate::report::{json, plain, symbol};
use crate::run::Options;
use crate::setter::check::{self, Audit, Severity};
use crate::suite::Suite;

/// The most findings of one severity that a problem shows, unless verbose.
const MAX_FINDINGS: usize = 20;
const MAX_NOTES: usize = 5;
const MAX_CATCHING_CASES: usize = 6;

/// Audit the test data, and advise a time limit
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader check
  grader check ivana -v

Exit codes: 0 the data is sound, 1 it is not, 2 the audit was impossible or incomplete.")]
pub struct Arguments {
    /// Globs of the problems [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Show what programs say about hidden cases
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    format: GivenFormat,
    #[command(flatten)]
    machine: Machine,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let options = Options {
        show_hidden: arguments.show_hidden,
        ..arguments.machine.options(&context.catch_signals()?)?
    };
    let suite = arguments.format.give_to(Suite::load_project(&context.folder)?)?;
    let problems = problems(&suite, &arguments.problems)?;
    let show = |audits: Vec<Audit>| {
        let (console, worst) =
            (context.console, audits.iter().map(Audit::worst).max().unwrap_or(Severity::Note));
        let value = serde_json::json!({"ok": worst == Severity::Note, "problems": audits});
        match arguments.json {
            true => console.print_raw(|out| json::write_value(&value, out))?,
            false => console.print(|out| write(&audits, &console.layout(), out))?,
        }
        Ok(match worst {
            Severity::Note => SUCCESS,
            Severity::BadData => FOUND_FAULT,
            Severity::JudgeError => IMPOSSIBLE,
        })
    };
    attend(context, &options, |setup| check::check(setup, &suite, &problems), show)
}

fn write(audits: &[Audit], layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let is_sound = |audit: &&Audit| audit.worst() == Severity::Note;
    for audit in audits.iter().filter(|audit| layout.detail != Detail::Quiet || !is_sound(audit)) {
        write_one(audit, layout, out)?;
        writeln!(out)?;
    }
    let count = |severity| {
        audits.iter().flat_map(|audit| &audit.findings).filter(|finding| finding.severity == severity).count()
    };
    let (color, status) = match (count(Severity::BadData), count(Severity::JudgeError)) {
        (0, 0) => (AnsiColor::Green, "No faults".into()),
        (faults, 0) => (AnsiColor::Red, text::count(faults, "fault")),
        (faults, errors) => (
            AnsiColor::Yellow,
            format!("{} and {}", text::count(faults, "fault"), text::count(errors, "judge error")),
        ),
    };
    let (style, cases) = (color.on_default().bold(), audits.iter().map(|audit| audit.cases).sum::<usize>());
    writeln!(
        out,
        "{style}{status}{style:#} in {} of {}",
        text::count(cases, "case"),
        text::count(audits.len(), "problem")
    )
}

fn write_one(audit: &Audit, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let most = |usual| if layout.detail == Detail::Verbose { usize::MAX } else { usual };
    let (style, sign) = match audit.worst() {
        Severity::Note => (AnsiColor::Green.on_default().bold(), symbol("✓")),
        Severity::BadData => (AnsiColor::Red.on_default().bold(), symbol("✗")),
        Severity::JudgeError => (AnsiColor::Yellow.on_default().bold(), "!"),
    };
    writeln!(out, "{style}{sign} {}{style:#}: {}", plain(&audit.id), text::count(audit.cases, "case"))?;
    let mut item =
        |label: &str, text: &str| out.write_all(paragraph(&format!("  {label:<7}"), text, layout).as_bytes());
    let kinds = [
        (Severity::JudgeError, "JE", MAX_FINDINGS),
        (Severity::BadData, "fault", MAX_FINDINGS),
        (Severity::Note, "note", MAX_NOTES),
    ];
    for (severity, label, usual) in kinds {
        let findings: Vec<_> = audit.findings.iter().filter(|finding| finding.severity == severity).collect();
        for finding in findings.iter().take(most(usual)) {
            let case = finding.case.as_ref().map(|case| format!("case {case}: ")).unwrap_or_default();
            item(label, &(case + &finding.message))?;
        }
        if findings.len() > most(usual) {
            item(label, &format!("and {} more; -v shows them all", findings.len() - usual))?;
        }
    }
    for catch in &audit.catches {
        let cases = text::some_of(&catch.cases, most(MAX_CATCHING_CASES));
        item("caught", &format!("{} ({}) by {cases}", catch.solution, catch.verdict))?;
    }
    audit
        .advice
        .iter()
        .try_for_each(|advice| item("advice", &format!("a time limit of {}", advice.arithmetic)))
}
