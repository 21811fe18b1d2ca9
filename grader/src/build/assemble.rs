//! From what a build wrote, or from an executable, to a command and the files that it may read.

use std::path::Path;
use std::sync::Arc;

use super::built::Built;
use super::command::Values;
use super::context::Context;
use super::failure::{BuildFailure, unreadable};
use super::inputs::Product;
use super::job::Job;
use super::main_class::{self, MainClass};
use super::toolchain::{Tool, interpreter_of, programs_of, require_shell_for};
use super::{launcher, stage};
use crate::cache::{Digest, Witness};
use crate::process::{Access, Os, Platform};
use crate::suite::{ReadScope, Source};

pub fn of_product(context: &Context, job: Job, product: &Product) -> Result<Built, BuildFailure> {
    let Job { source, language, sanitize, .. } = job;
    let (root, scopes, entry) = (context.root(), context.scopes(), &product.entry);
    if language.has_class_path {
        context.cache.require_listable("Java")?;
    }
    let words = &language.run.0;
    let main_class = match words.iter().any(|word| word.contains("{main}")) {
        true => main_class::find(&entry.folder, source).map_err(BuildFailure::Compile)?,
        false => MainClass::default(),
    };
    let tool = words
        .first()
        .filter(|first| !first.contains('{'))
        .and_then(|name| context.toolchains.find(name).ok());
    let mut own = Access::default();
    own.allow_reading(&entry.folder);
    scopes.allow_own(source, &mut own);
    // A toolchain outside the system's folders has libraries that its programs load.
    if tool.is_some()
        || language.has_custom_build
        || sanitize
        || !language.added_flags.is_empty()
        || job.tools.iter().any(|tool| !Os::is_system_path(&tool.path))
    {
        scopes.allow_tools(&job.tools, Some(language), &mut own);
    }
    scopes.allow_libraries(&["LD_LIBRARY_PATH"], &mut own);
    // A run starts in a scratch folder, so a project file that the command names needs its full path.
    let named = scopes.files_named_in(words);
    named.iter().for_each(|file| own.allow_reading(file));
    let in_full = |word: &String| {
        if named.contains(&root.join(word)) && !Path::new(word).has_root() {
            format!("{{root}}/{word}")
        } else {
            word.clone()
        }
    };
    let script = stage::normalised_copy(&entry.folder, source).unwrap_or(source.entry.clone());
    let sources = launcher::arguments(context, &job, script)?;
    let has_launcher = sources.len() > 1;
    if has_launcher {
        own.allow_reading(&sources[0]);
    }
    Ok(Built {
        digest: job.key.with(&entry.digest).with_value(&(language, has_launcher), root).hex(),
        files: if language.is_compiled() { Witness::default() } else { job.files },
        choice: main_class.choice,
        language: Some(language.clone()),
        words: words.iter().skip(tool.is_some().into()).map(in_full).collect(),
        executable: tool.map(|tool| tool.path.clone()),
        tools: job.tools,
        values: Values {
            sources,
            dir: entry.folder.clone(),
            root: root.into(),
            main_class: main_class.name,
            ..Values::default()
        },
        common: scopes.common(&source.read_scope, context.cache.has_memory()),
        own,
        is_sanitized: sanitize,
        is_local: source.is_local,
        warnings: product.warnings().to_vec(),
        folder: (source.path != source.entry).then(|| source.path.clone()),
    })
}

pub fn of_executable(context: &Context, source: &Source) -> Result<Built, BuildFailure> {
    let (scopes, languages) = (context.scopes(), context.suite.project.languages.all());
    require_shell_for(&source.entry, &source.label)?;
    let missing = |cause| BuildFailure::Judge(format!("the `#!` line of {} needs {cause}", source.label));
    let is_known = |name: &str| languages.iter().any(|language| programs_of(language).contains(&name));
    let interpreter = match (interpreter_of(&source.entry), &source.read_scope) {
        (None, _) => None,
        // A student's `#!` line must not open up whatever folder it names.
        (Some(name), ReadScope::Own(_)) if !is_known(&name) => None,
        (Some(name), ReadScope::Own(_)) => context.toolchains.find(&name).ok(),
        (Some(name), _) => Some(context.toolchains.find(&name).map_err(missing)?),
    };
    let tools: Vec<Arc<Tool>> = interpreter.into_iter().collect();
    let mut own = Access::default();
    scopes.allow_own(source, &mut own);
    scopes.allow_libraries(&["LD_LIBRARY_PATH"], &mut own);
    let files = Witness::of([source.entry.clone()]);
    let mut digest = Digest::new("executable").with(context.machine()).with([source.is_local.into()]);
    digest.add_file(&source.entry).map_err(|error| unreadable(&source.entry, error))?;
    if let Some(tool) = tools.first() {
        scopes.allow_tools(&tools, context.language_run_by(tool), &mut own);
        digest.add(&tool.identity);
    }
    Ok(Built {
        digest: digest.hex(),
        files,
        choice: None,
        language: None,
        tools,
        executable: Some(source.entry.clone()),
        words: Vec::new(),
        values: Values::default(),
        common: scopes.common(&source.read_scope, context.cache.has_memory()),
        own,
        is_sanitized: false,
        is_local: source.is_local,
        warnings: Vec::new(),
        folder: None,
    })
}
