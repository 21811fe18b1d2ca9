//! Likely causes of a failure that show in how the run went, and not in a diff.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use super::context::CaseContext;
use crate::build::Runnable;
use crate::config::{Protocol, Runtime};
use crate::model::{Verdict, text};
use crate::process::{Crash, Finished};
use crate::suite::{Io, Workdir};

pub const EXIT_CODE: &str = "The output is right, but the exit code is not 0. End with `return 0`, \
                             from a `main` that returns `int`.";
pub const SANITIZE: &str = "--sanitize may show the line at fault.";
pub const STACK: &str = "Look for recursion with no end, or a very large local array.";
const REFUSED: &str = "When confined, a solution writes only in its working folder, reads no test data, and has no network \
                       or System V IPC. `shared` in judge.toml lets it read more.";
const READ_ONLY: &str =
    "This package does not set `allow_file_writing`, so a solution cannot write in its working folder.";
const NO_FILE: &str = "It looks for a file that is not there. Read standard input, or set `input_file` if the \
                       problem uses one.";

/// `scratch` is the solution's working folder as it left it.
pub fn of_run(
    context: &CaseContext,
    solution: &Runnable,
    verdict: Verdict,
    finished: &Finished,
    scratch: &Path,
) -> Option<String> {
    let problem = context.problem;
    let stderr = finished.stderr.tail();
    let said = |words: &[&str]| words.iter().any(|word| stderr.contains_str(word));
    let is_fault = matches!(
        finished.usage.end.crash(),
        Some(Crash::InvalidAccess | Crash::IllegalInstruction | Crash::Arithmetic)
    );
    let uses_streams =
        problem.task.io() == Some(&Io::default()) && problem.conventions.workdir == Workdir::Empty;
    let wrote_instead = finished.stdout_bytes == 0 && finished.usage.written.is_some();
    let hint = match verdict {
        Verdict::JudgeError => match context.checkers.first()?.checker.calling.protocol {
            Protocol::Testlib => "A checker is called with INPUT OUTPUT ANSWER.",
            Protocol::Cms => "A checker is called with INPUT ANSWER OUTPUT, and prints a score from 0 to 1.",
            Protocol::Icpc => "A checker is called with INPUT ANSWER FEEDBACK/, and reads the output.",
        },
        Verdict::WrongAnswer | Verdict::RuntimeError if uses_streams && wrote_instead => {
            return Some(format!(
                "It printed nothing, and wrote the file {}. Use standard input and output, or set \
                 `input_file` and `output_file` if the problem uses files.",
                first_file(scratch)?
            ));
        }
        Verdict::MemoryLimit if finished.usage.filled_stack => STACK,
        Verdict::RuntimeError if finished.usage.end.crash() == Some(Crash::StackOverflow) => STACK,
        Verdict::RuntimeError if is_fault && solution.could_be_sanitized => SANITIZE,
        Verdict::RuntimeError | Verdict::WrongAnswer
            if let Some(hint) = Runtime::all().find_map(|own| own.hint(stderr)) =>
        {
            hint
        }
        Verdict::RuntimeError if said(&["Permission denied", "Operation not permitted", "EACCES"]) => {
            if problem.conventions.workdir == Workdir::ReadOnlySubmission {
                READ_ONLY
            } else {
                REFUSED
            }
        }
        Verdict::RuntimeError
            if uses_streams && Runtime::all().any(|runtime| runtime.missed_a_file(stderr)) =>
        {
            NO_FILE
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

fn first_file(folder: &Path) -> Option<String> {
    let name = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()).min()?;
    Some(text::from_bytes(name.as_encoded_bytes()))
}
