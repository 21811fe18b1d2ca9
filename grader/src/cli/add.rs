use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use clap::Args;
use tempfile::NamedTempFile;

use super::added::show;
use super::flags::Machine;
use super::given_format::GivenFormat;
use super::setter::attend;
use super::{Context, listen};
use crate::model::{MIB, text};
use crate::process::{Os, Platform};
use crate::setter::add::{self, NewCase, Request};
use crate::setter::import::Import;
use crate::suite::Suite;

const MAX_FILE_BYTES: u64 = 1024 * MIB;

/// Add a problem, a starter solution or cases; nothing is ever overwritten
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader add sum --lang cpp
  echo 3 4 | grader add sum --input - --answer-from solutions/sum.cpp
  grader add sum --input big.txt --answer big.ans --name secret/big
  grader add sum --from ~/Downloads/tests.zip
  grader add --listen --lang cpp")]
pub struct Arguments {
    /// The problem, new or not
    #[arg(required_unless_present = "listen")]
    problem: Option<String>,
    /// Also write a starter solution in this language
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Add a case with this input; - is standard input
    #[arg(long, value_name = "FILE", group = "cases", help_heading = "One case")]
    input: Option<PathBuf>,
    /// Its answer [default: what the problem's reference prints]
    #[arg(long, value_name = "FILE", requires = "input", help_heading = "One case")]
    answer: Option<PathBuf>,
    /// Take the answer from this solution
    #[arg(
        long,
        value_name = "SOURCE",
        requires = "input",
        conflicts_with = "answer",
        help_heading = "One case"
    )]
    answer_from: Option<PathBuf>,
    /// Its name, such as secret/big [default: the next free number]; with --from, a folder for the cases
    #[arg(long, requires = "cases", help_heading = "One case")]
    name: Option<String>,
    /// Import the cases of a folder or a zip file
    #[arg(long, value_name = "DIR|ZIP", group = "cases", help_heading = "Many cases")]
    from: Option<PathBuf>,
    #[command(flatten)]
    listening: listen::Arguments,
    #[command(flatten)]
    format: GivenFormat,
    #[command(flatten)]
    machine: Machine,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let suite = Suite::load_to_extend(&context.folder)?;
    let Some(problem) = &arguments.problem else {
        let options = arguments.machine.options(&context.catch_signals()?)?;
        return listen::execute(context, &suite, &options, &arguments.listening, arguments.lang.as_deref());
    };
    let are_both_typed =
        [&arguments.input, &arguments.answer].iter().all(|path| path.as_deref() == Some(Path::new("-")));
    // A terminal goes on after Ctrl-D.
    if are_both_typed && !io::stdin().is_terminal() {
        bail!(
            "only one of --input and --answer can be standard input; in Bash or Zsh, write --answer <(echo 3)"
        );
    }
    // Before signals are caught, so that Ctrl-C ends the wait for someone to type.
    let input = arguments.input.as_deref().map(|path| receive(context, "input", path)).transpose()?;
    let answer = arguments.answer.as_deref().map(|path| receive(context, "answer", path)).transpose()?;
    let options = arguments.machine.options(&context.catch_signals()?)?;
    let (input, answer) = (input.map(named).transpose()?, answer.map(named).transpose()?);
    let request = Request {
        problem,
        import: arguments.from.as_deref().map(|from| Import { from, group: arguments.name.as_deref() }),
        language: arguments.lang.as_deref(),
        input_format: arguments.format.read()?,
        case: input.as_ref().map(|input| NewCase {
            name: arguments.name.as_deref(),
            input: input.path(),
            answer: answer.as_ref().map(NamedTempFile::path),
            solver: arguments.answer_from.as_deref(),
        }),
    };
    attend(context, &options, |setup| add::add(setup, &suite, &request), |added| show(context, &added))
}

/// A copy with no name, which nothing has to clean up. The original may be a pipe.
fn receive(context: &Context, noun: &str, path: &Path) -> Result<File> {
    let is_typed = path == Path::new("-");
    if is_typed && io::stdin().is_terminal() {
        context.console.say(&format!("type or paste the {noun}, then press {}", Os::END_OF_INPUT_KEYS));
    }
    let copy = || {
        let too_large = || io::Error::other(format!("it is larger than {}", text::size(MAX_FILE_BYTES)));
        let original: Box<dyn Read> = match is_typed {
            true => Box::new(io::stdin()),
            false if path.metadata()?.len() > MAX_FILE_BYTES => return Err(too_large()),
            false => Box::new(File::open(path)?),
        };
        let mut copy = tempfile::tempfile()?;
        let length = io::copy(&mut original.take(MAX_FILE_BYTES + 1), &mut copy)?;
        if length > MAX_FILE_BYTES { Err(too_large()) } else { io::Seek::rewind(&mut copy).map(|()| copy) }
    };
    copy().with_context(|| format!("cannot read the {noun} {}", path.display()))
}

fn named(mut file: File) -> io::Result<NamedTempFile> {
    let mut copy = NamedTempFile::new()?;
    io::copy(&mut file, copy.as_file_mut()).map(|_| copy)
}
