//! What is made once, when enough builds want it, so that each of them is faster.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::sync::{Arc, Mutex, TryLockError};

use bstr::ByteSlice;

use super::attempt::{Attempt, Outcome};
use super::command::Values;
use super::context::Context;
use super::inputs::{Finding, Product};
use super::job::Job;
use crate::cache::{Digest, Witness};
use crate::config::{Inputs, Language, Precompile};
use crate::model::KIB;
use crate::process::{Os, Platform, Worker};
use crate::suite::{ReadScope, Source};

/// Making one takes as long as this many plain builds, and each build after it about a quarter of one.
const BUILDS_TO_MAKE: usize = 3;
const BUILDS_THAT_PAY: usize = 4;
const MAX_COMMENT_BYTES: u64 = 64 * KIB;

/// Undecided, or what was precompiled if anything was.
type Slot = Arc<Mutex<Option<Option<Product>>>>;

#[derive(Default)]
pub struct Precompiled(Mutex<HashMap<String, Slot>>);

impl Precompiled {
    /// Makes an attempt use it. While one thread makes it, the others build without.
    pub fn add_to(
        &self,
        attempt: &mut Attempt,
        context: &Context,
        job: &Job,
        worker: &mut Worker,
    ) -> Option<Product> {
        let recipe = job.language.precompile.as_ref()?;
        let is_known = job.inputs(context) != Inputs::Anything;
        if !Os::HAS_UNIX_SHELL || !is_known || !context.cache.has_memory() || !serves(recipe, job.source) {
            return None;
        }
        let tools: Vec<&str> = job.tools.iter().map(|tool| tool.identity.as_str()).collect();
        let basis = (flags_of(recipe, job), recipe, tools, context.machine(), context.launcher.confines());
        let key = Digest::new("precompile").with_value(&basis, context.root());
        let slot = self.0.lock().ok()?.entry(key.hex()).or_default().clone();
        let mut decided = match slot.try_lock() {
            Err(TryLockError::WouldBlock) if context.cache.may_have(&key) => slot.lock().ok()?,
            other => other.ok()?,
        };
        // No student's folder is open to it.
        let source = Source { read_scope: ReadScope::Own(job.source.entry.clone()), ..job.source.clone() };
        let making = Job { source: &source, key, files: Witness::default(), ..job.clone() };
        let find = || {
            Product::find(context, &making).ok().or_else(|| make_if_it_pays(recipe, context, &making, worker))
        };
        let product = decided.get_or_insert_with(find).clone()?;
        let values = Values { dir: product.entry.folder.clone(), ..Values::default() };
        attempt.flags = values.expand_all(&recipe.flags.0);
        attempt.reads = Some(values.dir);
        Some(product)
    }
}

fn make_if_it_pays(
    recipe: &Precompile,
    context: &Context,
    job: &Job,
    worker: &mut Worker,
) -> Option<Product> {
    let is_coming = |source: &Source| {
        source.language.as_ref().is_some_and(|language| language.build.0 == job.language.build.0)
            && source.is_sanitized == job.source.is_sanitized
            && serves(recipe, source)
            && Job::new(context, source, job.language).is_ok_and(|other| !context.cache.may_have(&other.key))
    };
    let coming = context.expected.iter().filter(|source| is_coming(source));
    // The other jobs go on without it meanwhile. Someone who comes back to edit gains as much as a class does.
    let earlier: usize = context.cache.recall(&job.key).unwrap_or(0);
    let needed = BUILDS_THAT_PAY + if earlier == 0 { BUILDS_TO_MAKE * (context.jobs - 1) } else { 0 };
    let builds = earlier + coming.take(needed).count().max(1);
    let _ = context.cache.remember(&job.key, &if builds < needed { builds } else { 0 });
    if builds < needed {
        return None;
    }
    tracing::debug!(name = recipe.name, builds, "precompiling");
    (context.on_compile)(&recipe.name);
    let compiler = job.tools.first()?.path.to_str()?;
    let flags = flags_of(recipe, job).into_iter();
    let words = ["sh", "-c", &recipe.script, "{dir}", compiler].map(String::from).into_iter().chain(flags);
    let attempt = Attempt { words: words.collect(), ..Attempt::default() };
    let Outcome::Built(draft, listed, _) = attempt.run(context, job, worker).ok()? else { return None };
    Product::keep(context, job, draft, Finding::of_precompiled(context, job, listed)?).ok()
}

fn flags_of(recipe: &Precompile, job: &Job) -> Vec<String> {
    let mut language = Language::clone(job.language);
    language.build.0 =
        language.build.0.into_iter().skip(1).take_while(|word| *word != recipe.flags_end_at).collect();
    Attempt::plain(&language, job.sanitize).words
}

fn serves(recipe: &Precompile, source: &Source) -> bool {
    let Some(line) = &recipe.first_line else { return true };
    let mut start = Vec::new();
    source.path == source.entry
        && File::open(&source.entry)
            .and_then(|file| file.take(MAX_COMMENT_BYTES).read_to_end(&mut start))
            .is_ok()
        && starts_with(&start, line)
}

fn starts_with(source: &[u8], wanted: &str) -> bool {
    let source = source.replace("\r\n", "\n").replace("\r", "\n");
    let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source).trim_ascii_start();
    while let Some((comment, after)) = [("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find_map(|(open, close)| rest.strip_prefix(open.as_bytes())?.split_once_str(close))
    {
        if comment.trim_ascii_end().ends_with(b"\\") {
            return false;
        }
        rest = after.trim_ascii_start();
    }
    let line = rest.lines().next().unwrap_or_default().iter().copied();
    line.filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<u8>>().starts_with(wanted.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::starts_with;

    #[test]
    fn only_comments_may_come_before_the_header() {
        let starts_with_header = |source: &str| starts_with(source.as_bytes(), "#include<bits/stdc++.h>");
        for source in
            ["#include <bits/stdc++.h>", "\u{feff}// a\r\n/* b\n */\n # include<bits/stdc++.h> // c\n"]
        {
            assert!(starts_with_header(source), "{source}");
        }
        for before in [
            "#define _GLIBCXX_DEBUG\n",
            "#pragma GCC optimize(\"Ofast\")\n",
            "// a \\\n",
            "/* ",
            "#include <vector>\n",
        ] {
            assert!(!starts_with_header(&format!("{before}#include <bits/stdc++.h>\n")), "{before}");
        }
    }
}
