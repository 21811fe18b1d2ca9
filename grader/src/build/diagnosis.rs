//! Whose fault a failed build was, in a message of bounded size.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::context::Context;
use super::failure::BuildFailure;
use super::job::Job;
use super::main_class::NO_MAIN;
use super::user_tool::BUILD_BOUNDS;
use crate::config::Language;
use crate::model::{slashed, text};
use crate::process::{Bounds, Crash, Finished, Os, Platform, Stop, has_less_room, is_disk_full};
use crate::suite::{ReadScope, Source, git_link};

const MESSAGE_LINES: usize = 50;
const MESSAGE_LINE_CHARS: usize = 300;
static LINE_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(":[0-9]|line [0-9]").expect("it is valid"));
/// What GCC, its linker, Clang, Go, rustc and Cargo say when a part of theirs was ended, as for lack of memory.
static KILLED_PART: LazyLock<Regex> = LazyLock::new(|| {
    let signs = concat!(
        r"(Killed|Terminated) signal terminated program|terminated with signal (9|15) \[",
        r"|unable to execute command: (Killed|Terminated)|(?m:: signal: (killed|terminated)$)",
        r"|signal: (9|15)( \(|, )SIG(KILL|TERM)",
    );
    Regex::new(signs).expect("it is valid")
});
const KILLED: &str = "the compiler was killed from outside";

pub fn failure(
    context: &Context,
    finished: &Finished,
    said: &str,
    bounds: &Bounds,
    scratch: &Path,
) -> BuildFailure {
    // A failed compiler removes what it had written, which can leave some room.
    if let Some(full) = [context.cache.folder(), scratch].into_iter().find(|folder| {
        is_disk_full(folder)
            || (said.contains("No space left on device") && has_less_room(folder, BUILD_BOUNDS.disk))
    }) {
        return BuildFailure::Judge(format!(
            "the build failed because the disk that holds {} is full",
            full.display()
        ));
    }
    let limit = match finished.usage.stop {
        Some(Stop::Cpu | Stop::Wall) => {
            format!("the compiler exceeded its time limit of {}\n", text::duration(bounds.cpu))
        }
        Some(Stop::Memory) => {
            format!("the compiler exceeded its memory limit of {}\n", text::size(bounds.memory))
        }
        Some(Stop::Output) => format!("the compiler printed more than {}\n", text::size(bounds.output)),
        Some(Stop::Disk) => format!("the compiler wrote more than {}\n", text::size(bounds.disk)),
        Some(_) => "the compiler started too many processes\n".into(),
        None if finished.usage.end.crash() == Some(Crash::Killed) => {
            return BuildFailure::Judge(KILLED.into());
        }
        None if said.trim().is_empty() => {
            format!("the build command {}, and printed nothing", Os::in_words(finished.usage.end))
        }
        None => String::new(),
    };
    BuildFailure::Compile(limit + &message(context, said))
}

pub fn names_line(said: &str) -> bool {
    LINE_NUMBER.is_match(said)
}

pub fn names_killed_part(said: &str) -> bool {
    KILLED_PART.is_match(said)
}

/// Whether a build or a part of it was killed, so that it deserves a second try.
pub fn tells_of_kill(failure: &BuildFailure) -> bool {
    match failure {
        BuildFailure::Compile(said) => names_killed_part(said),
        BuildFailure::Judge(cause) => cause == KILLED,
        BuildFailure::Cancelled => false,
    }
}

/// Whether a refusal tells of a killed part, or of no fault that a source could have.
pub fn may_be_transient(language: &Language, said: &str) -> bool {
    let lacks_main = language.no_main.as_ref().is_some_and(|words| said.contains(words));
    names_killed_part(said) || !(names_line(said) || lacks_main)
}

/// A killed compiler is the judge's fault, unless a student could have staged that.
pub fn blame_for_kill(failure: BuildFailure, context: &Context, job: &Job) -> BuildFailure {
    let is_students = job.source.is_students();
    let runs_own_code = || job.language.works_in_copy || context.cargo_manifest(job.source).is_some();
    match failure {
        // A source can make a compiler print anything.
        BuildFailure::Compile(said) if !is_students && names_killed_part(&said) => {
            BuildFailure::Judge(format!("{KILLED}:\n{said}"))
        }
        BuildFailure::Judge(cause) if is_students && cause == KILLED && runs_own_code() => {
            BuildFailure::Compile("the build was killed".into())
        }
        other => other,
    }
}

/// A compiler's refusal is the source's fault, unless it shows that something else is amiss.
pub fn rejection(job: &Job, said: String, older_flag: Option<&String>) -> BuildFailure {
    let source = job.source;
    // Nothing in a student's own files makes their CE the judge's fault.
    if !source.is_students()
        && let Some(cause) = fault_of_the_files(source, &said)
    {
        return BuildFailure::Judge(cause);
    }
    let note =
        |flag| format!("\nnote: this compiler is too old for the usual standard, so it was given {flag}");
    BuildFailure::Compile(said + &older_flag.map(note).unwrap_or_default())
}

/// What kept the compiler from reading the source: a link that Git left as text, or a path it cannot spell.
fn fault_of_the_files(source: &Source, said: &str) -> Option<String> {
    let is_named =
        |file: &PathBuf| file.file_name().is_some_and(|name| said.contains(&*name.to_string_lossy()));
    let beside = fs::read_dir(source.entry.with_file_name("")).into_iter().flatten().flatten();
    let mut named = beside.map(|entry| entry.path()).filter(is_named).chain(source.files());
    if let Some(link) = named.find(|file| git_link::is_link(file)) {
        return Some(format!("{} {}", link.file_name().unwrap_or_default().display(), git_link::CAUSE));
    }
    let is_misspelt = !source.label.is_ascii() && said.contains("??") && said.contains("no input files");
    let fix = "rename it, or turn on UTF-8 in the system's language settings";
    is_misspelt.then(|| format!("the compiler cannot spell the path {}; {fix}", source.label))
}

/// Text in which paths count from a folder, however a tool separates their parts.
pub fn without_folder(said: &str, folder: &Path) -> String {
    let native = folder.join("").display().to_string();
    said.replace(&native, "").replace(&slashed(&native), "")
}

/// A pattern takes every source in its folders for a solution, a library too.
pub fn with_advice(failure: BuildFailure, source: &Source) -> BuildFailure {
    let no_main =
        source.language.as_ref().and_then(|language| language.no_main.as_deref()).unwrap_or(NO_MAIN);
    match failure {
        BuildFailure::Compile(said) if source.read_scope == ReadScope::Project && said.contains(no_main) => {
            BuildFailure::Compile(
                said + "\nnote: if this is a library and no solution, list it under `ignore` in judge.toml",
            )
        }
        other => other,
    }
}

/// The start of a compiler's output, with paths from the project's root.
pub fn message(context: &Context, said: &str) -> String {
    let said = without_folder(said, context.root());
    let clip = |line: &str| match line.char_indices().nth(MESSAGE_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<String> = said.trim_end().lines().map(clip).collect();
    // Pages of warnings must not push the error out of sight.
    if let Some(error) =
        lines.iter().position(|line| line.contains("error")).filter(|&line| line > MESSAGE_LINES / 2)
    {
        lines.splice(..error - 2, ["…".to_owned()]);
    }
    if lines.len() > MESSAGE_LINES {
        lines.splice(MESSAGE_LINES.., ["…".to_owned()]);
    }
    // The sign of a kill ends a long line, or many lines.
    if let Some(sign) = KILLED_PART.find(&said).filter(|_| !names_killed_part(&lines.join("\n"))) {
        lines.push(format!("… {}", sign.as_str()));
    }
    if context.launcher.confines() && said.contains("Permission denied") {
        lines.push("note: a build cannot read test data, other authors' files or anything outside the project; list a library under `shared` in judge.toml".into());
    }
    lines.join("\n")
}
