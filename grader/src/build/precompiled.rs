//! Precompiling `<bits/stdc++.h>`, which is most of the time that a contest solution takes to build.
//!
//! It is used only by a source whose very first line of code includes that header, and with the
//! same flags, so it cannot change what a program means or hide a missing include.

use std::fs;
use std::sync::{Mutex, TryLockError};

use bstr::ByteSlice;

use super::builder::{Builder, Job};
use super::compile::compile;
use crate::cache::{Digest, Entry};
use crate::process::Worker;
use crate::suite::{Reach, Source};

/// Making it costs about what three builds save by it.
const BUILDS_THAT_PAY: usize = 4;
const SCRIPT: &str =
    r#"mkdir "$0/bits" && echo '#include <bits/stdc++.h>' > "$TMPDIR/all.h" && exec "$@" "$TMPDIR/all.h""#;

/// Undecided, or the header if there is one.
#[derive(Default)]
pub struct Precompiled(Mutex<Option<Option<Entry>>>);

/// A folder to put on the include path. While one thread makes it, the others build without.
pub fn header_for(builder: &Builder, job: &Job, worker: &mut Worker) -> Option<Entry> {
    if job.sanitize || !can_use(job.source) {
        return None;
    }
    let mut decided = match builder.precompiled.0.try_lock() {
        Err(TryLockError::WouldBlock) if builder.cache.may_have(&key(builder, job)) => {
            builder.precompiled.0.lock().ok()?
        }
        other => other.ok()?,
    };
    decided
        .get_or_insert_with(|| {
            builder.cache.find(&key(builder, job)).or_else(|| make_if_it_pays(builder, job, worker))
        })
        .clone()
}

fn key(builder: &Builder, job: &Job) -> Digest {
    let variables = super::builder::LIBRARY_VARIABLES.map(std::env::var_os);
    let recipe = format!(
        "{:?} {:?} {variables:?} {}",
        job.language.build,
        job.language.env,
        builder.launcher.confines()
    );
    job.tools.iter().fold(Digest::new("precompiled").with(recipe), |key, tool| key.with(&tool.identity))
}

fn make_if_it_pays(builder: &Builder, job: &Job, worker: &mut Worker) -> Option<Entry> {
    let key = key(builder, job);
    let is_unbuilt = |source: &Source| {
        builder.job(source, job.language).is_ok_and(|other| !builder.cache.may_have(&other.key))
    };
    let coming = builder
        .expected
        .iter()
        .filter(|source| can_use(source) && is_unbuilt(source))
        .take(BUILDS_THAT_PAY)
        .count();
    // Someone who edits one solution again and again gains as much as a class does.
    let builds = builder.cache.recall(&key).unwrap_or(0) + coming.max(1);
    let _ = builder.cache.remember(&key, &(builds % BUILDS_THAT_PAY));
    // Only GCC reads such a header from the include path; macOS has Clang under the name of g++.
    if builds < BUILDS_THAT_PAY || !cfg!(target_os = "linux") {
        return None;
    }
    (builder.on_compile)("<bits/stdc++.h>");
    let compiler = job.tools.first()?.path.to_str()?;
    let flags = job.language.build.0.iter().skip(1).take_while(|word| *word != "-o").map(String::as_str);
    let words = ["sh", "-c", SCRIPT, "{dir}", compiler].into_iter().chain(flags).chain([
        "-o",
        "{dir}/bits/stdc++.h.gch",
        "-x",
        "c++-header",
    ]);
    let source = Source { reach: Reach::Own(job.source.entry.clone()), ..job.source.clone() };
    let header = Job { source: &source, tools: job.tools.clone(), key, ..*job };
    let (draft, mut inputs) =
        compile(builder, &header, worker, &words.map(str::to_owned).collect::<Vec<_>>(), None).ok()?;
    inputs.retain(|input| input.path().exists());
    builder.cache.publish(&header.key, draft, Some(inputs)).ok()
}

fn can_use(source: &Source) -> bool {
    let is_default_cpp =
        source.language.as_ref().is_some_and(|language| language.name == "cpp" && !language.has_custom_build);
    is_default_cpp
        && source.path == source.entry
        && fs::read(&source.entry).is_ok_and(|text| starts_with_header(&text))
}

fn starts_with_header(source: &[u8]) -> bool {
    let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source).trim_ascii_start();
    while let Some((comment, after)) = [("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find_map(|(open, close)| rest.strip_prefix(open.as_bytes())?.split_once_str(close))
    {
        if comment.trim_ascii_end().ends_with(b"\\") {
            return false;
        }
        rest = after.trim_ascii_start();
    }
    let line: Vec<u8> = rest
        .lines()
        .next()
        .unwrap_or_default()
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    line.starts_with(b"#include<bits/stdc++.h>")
}

#[cfg(test)]
mod tests {
    use super::starts_with_header;

    #[test]
    fn only_comments_may_come_before_the_header() {
        for source in
            ["#include <bits/stdc++.h>", "\u{feff}// a\r\n/* b\n */\n # include<bits/stdc++.h> // c\n"]
        {
            assert!(starts_with_header(source.as_bytes()), "{source}");
        }
        for before in [
            "#define _GLIBCXX_DEBUG\n",
            "#pragma GCC optimize(\"Ofast\")\n",
            "// a \\\n",
            "/* ",
            "#include <vector>\n",
        ] {
            assert!(
                !starts_with_header(format!("{before}#include <bits/stdc++.h>\n").as_bytes()),
                "{before}"
            );
        }
    }
}
