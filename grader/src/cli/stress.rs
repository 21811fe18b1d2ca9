use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::flags::{Machine, Overrides};
use super::given_format::GivenFormat;
use super::setter::{attend, command};
use super::{Context, FOUND_FAULT, IMPOSSIBLE, SUCCESS};
use crate::config::parse_duration;
use crate::model::{in_millis, slashed, text};
use crate::report::{json, plain, plain_lines, symbol, terminal};
use crate::setter::stress::{self, Counterexample, Draw, Origin, Outcome, Request, Subject};
use crate::suite::Suite;

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// An input within these is printed whole, so that it can be copied.
const WHOLE_BYTES: usize = 4000;
const WHOLE_LINES: usize = 200;

/// Search for a smallest input on which a solution fails
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader stress fast.cpp --reference slow.py
  grader stress ivana --solution single_number.rs
  grader stress sum --solution fast.cpp --reference slow.py --generator gen.py --save

Exit codes: 0 no failing input was found, 1 one was, 2 the search was impossible.")]
pub struct Arguments {
    /// A problem, or the source to break, whose cases are found as by `test`
    #[arg(value_name = "PROBLEM|SOURCE")]
    subject: String,
    /// With a problem, the solution to break: its path, or the end of it
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// The solution to trust [default: the problem's]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that is given SEED SIZE and prints an input [default: the problem's, or a guess]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    #[command(flatten)]
    format: GivenFormat,
    /// Shrink this failing case, and do not search
    #[arg(long, value_name = "CASE", conflicts_with = "like")]
    from: Option<String>,
    /// Judge each input with the arguments and the comparison of this case, where the cases differ
    #[arg(long, value_name = "CASE")]
    like: Option<String>,
    /// The same seed gives the same search [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop searching after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// The largest SIZE [default: 1000 for a generator, and all that an input format allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 60))]
    max_size: Option<u64>,
    /// Add the failing input to the problem's cases
    #[arg(long)]
    save: bool,
    /// The saved case's name [default: the next free number]
    #[arg(long, requires = "save")]
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let options = arguments.overrides.apply(arguments.machine.options(&context.catch_signals()?)?);
    let (current, source) = (context.folder.as_path(), Path::new(&arguments.subject));
    let needs_cases = arguments.generator.is_none() && arguments.format.input_format.is_none();
    let (suite, subject) = match &arguments.solution {
        Some(solution) => {
            (Suite::load_project(current)?, Subject::Problem { id: &arguments.subject, solution })
        }
        None if !source.exists() => {
            bail!("there is no file {}; with a problem, give --solution FILE", source.display())
        }
        None => match Suite::single(current, source, None) {
            Err(_) if !needs_cases => {
                (Suite::without_cases(current, source)?, Subject::Source { current, source })
            }
            suite => (suite?, Subject::Source { current, source }),
        },
    };
    let fresh_seed = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000;
    let request = Request {
        subject,
        input_format: arguments.format.read()?,
        from: arguments.from.as_deref(),
        reference: arguments.reference.as_deref(),
        generator: arguments.generator.as_deref(),
        validator: arguments.validator.as_deref(),
        like: arguments.like.as_deref(),
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        max_size: arguments.max_size,
        runs: arguments.runs,
        duration: arguments.duration.or(arguments.runs.is_none().then_some(USUAL_DURATION)),
        save: arguments.save,
        name: arguments.name.as_deref(),
    };
    let show = |outcome: Outcome| {
        let console = context.console;
        match &outcome.found {
            _ if arguments.json => {
                console.print_raw(|out| json::write_value(&as_json(&outcome, &request), out))?
            }
            Some(found) => {
                console.print(|out| write_found(context, arguments, &request, &outcome, found, out))?
            }
            None => console.print(|out| write_none(context, arguments, &request, &outcome, out))?,
        }
        let Some(found) = &outcome.found else { return Ok(SUCCESS) };
        if !outcome.has_validator {
            console.say(
                "note: this input is as the generator made it; with a validator it could be shrunk further",
            );
        } else if found.is_cut_short {
            console.say("note: shrinking was stopped, so a smaller input may fail too");
        }
        let Some(Err(error)) = &found.saved else { return Ok(FOUND_FAULT) };
        console.error(&format!("the input was not saved: {error}"));
        Ok(IMPOSSIBLE)
    };
    attend(context, &options, |setup| stress::stress(setup, &suite, &request), show)
}

fn as_json(outcome: &Outcome, request: &Request) -> Value {
    let found = outcome.found.as_ref();
    let text = |bytes: Option<&Vec<u8>>| found.map(|_| text::from_bytes(bytes.map_or(&[], Vec::as_slice)));
    json!({
        "found": found.is_some(),
        "problem": outcome.problem,
        "solution": outcome.solution,
        "time_limit_ms": in_millis(outcome.limits.time).round() as u64,
        "memory_limit_kib": outcome.limits.memory / 1024,
        "seed": request.seed,
        "runs": outcome.runs,
        "distinct_inputs": outcome.tally.distinct_inputs,
        "distinct_answers": outcome.tally.distinct_answers,
        "skipped": outcome.tally.skipped,
        "unanswered": outcome.tally.unanswered,
        "input_format": outcome.input_format,
        "input_format_is_guess": outcome.is_guessed,
        "largest_size": outcome.largest_size,
        "generator": found.and_then(|found| if let Origin::Drawn(draw) = found.origin { Some(draw) } else { None }),
        "input": text(found.map(|found| &found.input)),
        "expected": text(found.and_then(|found| found.expected.as_ref())),
        "actual": text(found.and_then(|found| found.actual.as_ref())),
        "verdict": found.map(|found| found.outcome.result.verdict),
        "message": found.map(|found| &found.outcome.result.message),
        "hints": found.map(|found| &found.outcome.result.hints),
        "saved": found.and_then(|found| found.saved.as_ref()?.as_ref().ok()),
    })
}

fn write_none(
    context: &Context,
    arguments: &Arguments,
    request: &Request,
    outcome: &Outcome,
    out: &mut dyn Write,
) -> io::Result<()> {
    let good = AnsiColor::Green.on_default().bold();
    writeln!(out, "{good}{} {}{good:#}: no failing input was found", symbol("✓"), plain(&outcome.solution))?;
    let (inputs, time) = (text::count(outcome.runs, "input"), text::duration(outcome.searched_for));
    writeln!(
        out,
        "tried {inputs} of sizes up to {} in {time}, with --seed {}",
        outcome.largest_size, request.seed
    )?;
    let tally = &outcome.tally;
    let answers =
        tally.distinct_answers.map(|count| format!(" with {}", text::count(count, "distinct answer")));
    let skipped = (tally.skipped > 0)
        .then(|| format!("; {} skipped, as invalid or for want of an answer", tally.skipped));
    let inputs = text::count(tally.distinct_inputs, "distinct input");
    writeln!(out, "saw {inputs}{}{}", answers.unwrap_or_default(), skipped.unwrap_or_default())?;
    if tally.unanswered > 0 {
        let inputs = text::count(tally.unanswered, "input");
        writeln!(out, "On {inputs} too large for the reference, no wrong answer could show.")?;
    }
    let Some(format) = outcome.input_format.as_ref().filter(|_| outcome.is_guessed) else { return Ok(()) };
    writeln!(out, "The format is a guess, and nothing beyond its bounds was tried.")?;
    let promises = format.promises();
    if !promises.is_empty() {
        writeln!(out, "Every input kept these, as the cases do: {}.", plain(&promises.join("; ")))?;
    }
    write_how_to_edit(context, arguments, out)
}

fn write_how_to_edit(context: &Context, arguments: &Arguments, out: &mut dyn Write) -> io::Result<()> {
    let infer = command(context, ["infer", &arguments.subject]);
    writeln!(out, "To change it, run `{infer} > format.txt`, edit that, and add --input-format format.txt.")
}

fn write_found(
    context: &Context,
    arguments: &Arguments,
    request: &Request,
    outcome: &Outcome,
    found: &Counterexample,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (bad, dim) = (AnsiColor::Red.on_default().bold(), Style::new().dimmed());
    let (mut result, input) = (found.outcome.result.clone(), text::from_bytes(&found.input));
    let alone = if result.rerun_alone { ", confirmed by a run alone" } else { "" };
    let (solution, runs) = (plain(&outcome.solution), text::count(outcome.runs, "input"));
    writeln!(out, "{bad}{} {solution}: {}{bad:#} after {runs}{alone}", symbol("✗"), result.verdict)?;
    if input.len() <= WHOLE_BYTES && input.lines().count() <= WHOLE_LINES {
        writeln!(out, "\n{dim}input{}{dim:#}", if input.is_empty() { " (empty)" } else { "" })?;
        plain_lines(&input).lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        result.evidence.iter_mut().for_each(|evidence| evidence.input = None);
    }
    writeln!(out)?;
    terminal::write_case(&result, &context.console.layout(), &mut *out)?;

    let maker = if outcome.has_generator { "the generator" } else { "the input format" };
    let origin = match &found.origin {
        Origin::Drawn(Draw { seed, size, .. }) => format!("{maker} with seed {seed} and size {size}"),
        Origin::Case(name) => format!("the case {}", plain(name)),
    };
    let shrunk = match found.is_shrunk {
        true => format!(", shrunk from {}", text::size(found.generated_bytes as u64)),
        false => String::new(),
    };
    writeln!(out, "\n{dim}origin:{dim:#} {origin}{shrunk}")?;
    let again = command(context, repeat(arguments, request).iter().map(String::as_str));
    writeln!(out, "{dim}repeat:{dim:#} {again}")?;
    if outcome.is_guessed {
        writeln!(out, "The format is a guess, so check that the statement allows this input.")?;
        write_how_to_edit(context, arguments, out)?;
    }
    match &found.saved {
        Some(Ok(name)) => {
            writeln!(out, "{dim}saved:{dim:#}  it is the case {}", plain(name))
        }
        None if outcome.may_save => writeln!(out, "{dim}Add --save to keep it as a case.{dim:#}"),
        _ => Ok(()),
    }
}

fn repeat(arguments: &Arguments, request: &Request) -> Vec<String> {
    let paths = [
        ("--solution", arguments.solution.as_deref()),
        ("--input-format", arguments.format.input_format.as_deref()),
        ("--reference", request.reference),
        ("--generator", request.generator),
        ("--validator", request.validator),
    ];
    let paths = paths.into_iter().filter_map(|(option, path)| Some((option, slashed(path?))));
    let max_size = request.max_size.map(|size| ("--max-size", size.to_string()));
    let duration = arguments.duration.map(|time| ("--duration", format!("{}s", time.as_secs_f64())));
    let runs = arguments.runs.map(|runs| ("--runs", runs.to_string()));
    let options = paths
        .chain(request.like.map(|case| ("--like", case.to_owned())))
        .chain(request.from.map(|case| ("--from", case.to_owned())))
        .chain(max_size)
        .chain(duration)
        .chain(runs)
        .chain([("--seed", request.seed.to_string())]);
    let options = options.flat_map(|(option, value)| [option.to_owned(), value]);
    ["stress".into(), arguments.subject.clone()]
        .into_iter()
        .chain(options)
        .chain(arguments.overrides.words())
        .collect()
}
