use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use clap::Args;
use tempfile::NamedTempFile;

use super::flags::{Building, Machine, SandboxChoice};
use super::{Context, FOUND_FAULT, SUCCESS};
use crate::build::{BuildFailure, Built};
use crate::judge::{Ending, Runner, Trial, TrialInput};
use crate::model::{CaseResult, Code, Outcome, Verdict, text};
use crate::process::{Durability, Feed, Os, Platform, write_atomically};
use crate::report::{plain, plain_lines};
use crate::run::generation::{Inputs, make_cases};
use crate::suite::{Case, Data, Problem, Suite, is_compiled_program};

/// Build one program and run it once, on a file, a case or the keyboard
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader exec a.cpp
  grader exec a.cpp big.txt --local
  grader exec a.cpp --case 2 --keep a.debug
  grader exec gen.py -- 7 100 > big.txt

Exit codes: 0 it ended normally within its limits, 1 it did not or does not build,
2 it could not be tried.")]
pub struct Arguments {
    /// A source file, a folder with a main file, or an executable
    source: PathBuf,
    /// The file to read [default: standard input]
    input: Option<PathBuf>,
    /// Arguments for the program
    #[arg(last = true)]
    args: Vec<String>,
    /// Read the input of this case, of those that `test` would take
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with = "input")]
    case: Option<String>,
    /// Build with debug information, and copy the program here
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// How much confinement to insist on; with off, it runs in the current folder
    #[arg(long, value_name = "MODE", default_value = "auto", ignore_case = true)]
    sandbox: SandboxChoice,
    #[command(flatten)]
    building: Building,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let machine = Machine { jobs: Some(std::num::NonZeroUsize::MIN), sandbox: arguments.sandbox };
    let mut options = arguments.building.apply(machine.options(&Default::default())?);
    options.settings.flags.for_debugger = arguments.keep.is_some();
    let suite = match arguments.case {
        Some(_) => Suite::single(&context.folder, &arguments.source, None)?,
        None => Suite::without_cases(&context.folder, &arguments.source)?,
    };
    let suite = options.applied_to(&suite);
    let problem = &suite.problems[0];
    if let Some(fault) =
        problem.fault.as_ref().filter(|own| own.code == Code::BadSettings || arguments.case.is_some())
    {
        bail!("{}", fault.message);
    }
    let case = arguments.case.as_ref().map(|name| case_named(problem, name)).transpose()?;
    let mut tried =
        case.cloned().unwrap_or_else(|| Case { rules: problem.new_case.clone(), ..Case::default() });
    if !arguments.args.is_empty() {
        tried.rules.args.clone_from(&arguments.args);
    }
    let [keyboard, output, errors] = Os::standard_streams()?;
    let named = arguments.input.as_ref().filter(|path| *path != Path::new("-"));
    let stream = match named {
        Some(path) => {
            open_input(path).with_context(|| format!("cannot read the input {}", path.display()))?
        }
        None => keyboard,
    };
    let is_typed = case.is_none() && stream.is_terminal();
    let needs_whole = problem.task.io().is_some_and(|io| io.input_file.is_some());
    let mut copy = None;
    // Before signals are caught, so that Ctrl-C ends the wait for someone to type.
    let whole = match (case, named) {
        (Some(case), _) => Some(case.input.clone()),
        (_, Some(path)) if path.is_file() => Some(Data::File(context.folder.join(path))),
        _ if needs_whole || stream.metadata().is_ok_and(|found| found.is_file()) => {
            if is_typed {
                context.console.say(&prompt());
            }
            let copy = copy.insert(NamedTempFile::new()?);
            io::copy(&mut (&stream).take(MAX_INPUT_BYTES + 1), copy.as_file_mut())?;
            let limit = text::size(MAX_INPUT_BYTES);
            ensure!(copy.as_file().metadata()?.len() <= MAX_INPUT_BYTES, "the input is larger than {limit}");
            Some(Data::File(copy.path().to_owned()))
        }
        _ => None,
    };
    options.cancel = context.catch_signals()?;

    let solution = problem.solutions.first().context("there is no program to run")?;
    let is_live = errors.is_terminal();
    let on_compile =
        |path: &str| _ = is_live.then(|| context.console.say(&format!("building {}", plain(path))));
    let attempt = |runner: &Runner| {
        let (mut tried, mut whole) = (tried, whole);
        if tried.input.is_generated() {
            let made =
                make_cases(runner, problem, &[&Case { answer: None, ..tried.clone() }], Inputs::Validated)?
                    .remove(0);
            made.fault.map_or(Ok(()), |fault| Err(anyhow!(fault)))?;
            (tried.input, whole) = (made.input.clone(), Some(made.input));
        }
        let slot = &mut runner.slot()?;
        context.console.warn(runner.shortfall().as_slice());
        let built = match runner.build_solution(solution, slot) {
            Ok(built) => built,
            Err(BuildFailure::Compile(said)) => {
                context.console.tell(&format!(
                    "{}\nCE: {} does not build",
                    plain_lines(&said),
                    plain(&solution.source.label)
                ));
                return Ok(FOUND_FAULT);
            }
            Err(BuildFailure::Judge(cause)) => bail!("{cause}"),
            Err(BuildFailure::Cancelled) => bail!("interrupted"),
        };
        arguments.keep.iter().try_for_each(|path| keep(&built, &context.folder.join(path)))?;
        let show_warnings = || built.warnings.iter().for_each(|warning| context.console.say(&plain(warning)));
        if problem.flags.is_local {
            show_warnings();
        }
        if is_typed && whole.is_none() {
            context.console.say(&prompt());
        }
        let trial = Trial {
            problem,
            source: &solution.source,
            case: &tried,
            has_typed_args: !arguments.args.is_empty(),
            input: whole.map_or_else(
                || Feed::start(stream).map(TrialInput::Arriving),
                |data| Ok(TrialInput::Whole(data)),
            )?,
            folder: &context.folder,
            output: &output,
            errors: &errors,
        };
        let Ending { mut outcome, left_line_open } = trial.run(runner, &built, slot)?;
        let result = &mut outcome.result;
        tell_end(context, result, is_live || left_line_open);
        if result.verdict != Verdict::Accepted && !problem.flags.is_local {
            show_warnings();
        }
        if outcome.has_crashed
            && runner.can_diagnose(&solution.source)
            && let Some(finding) = trial.diagnose(runner, slot)
        {
            runner.add_finding(result, &finding);
        }
        result.hints.iter().for_each(|hint| context.console.say(&format!("hint: {}", plain(hint))));
        Ok(if result.verdict == Verdict::Accepted { SUCCESS } else { FOUND_FAULT })
    };
    let code =
        Runner::open(&suite, options.conditions(context.host, &on_compile), vec![&solution.source], attempt)?;
    match options.cancel.signal() {
        Some(signal) => {
            context.console.say("interrupted");
            Ok(Outcome::Stopped(signal).exit_code())
        }
        None => code,
    }
}

const MAX_INPUT_BYTES: u64 = 1 << 30;

fn prompt() -> String {
    format!("type or paste the input; {} ends it", Os::END_OF_INPUT_KEYS)
}

fn open_input(path: &Path) -> io::Result<File> {
    if path.is_dir() {
        Err(io::Error::other("it is a folder; `grader test` takes a folder of cases"))
    } else {
        File::open(path)
    }
}

fn case_named<'a>(problem: &'a Problem, name: &str) -> Result<&'a Case> {
    let case = problem.case_named(name).map_err(anyhow::Error::msg)?;
    case.fault.as_ref().map_or(Ok(case), |fault| Err(anyhow!("{fault}")))
}

/// Only an earlier program is replaced, so that a slip of the hand costs no source.
fn keep(built: &Built, path: &Path) -> Result<()> {
    let shown = path.display();
    let binary =
        built.binary().context("--keep needs a language that is compiled to one executable, such as C++")?;
    ensure!(
        !path.exists() || is_compiled_program(path),
        "{shown} exists and is no compiled program; give --keep another name"
    );
    write_atomically(path, Durability::Ordinary, |out| io::copy(&mut File::open(binary)?, out).map(drop))
        .and_then(|()| Os::make_executable(path))
        .with_context(|| format!("cannot write {shown}"))
}

/// What a program wrote straight to a terminal is not seen here, and its last line may lack its end.
fn tell_end(context: &Context, result: &CaseResult, needs_gap: bool) {
    let gap = if needs_gap { "\n" } else { "" };
    let used = format!(
        "{} of CPU time, {} of memory",
        text::millis(result.cpu_ms),
        text::size(result.memory_kib * 1024)
    );
    match result.verdict {
        Verdict::Accepted => context.console.say(&format!("{gap}ended normally: {used}")),
        verdict => context.console.tell(&format!("{gap}{verdict}: {}; {used}", plain(&result.message))),
    }
}
