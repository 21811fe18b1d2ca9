//! One source to build, and the key of its build.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::context::Context;
use super::failure::{BuildFailure, unreadable};
use super::java;
use super::source_text::{MAX_SOURCE_BYTES, text_of};
use super::toolchain::{Tool, cargo_home};
use crate::cache::{Digest, Moment, Named, Witness};
use crate::config::{Inputs, Language};
use crate::model::text;
use crate::process::{Os, Platform};
use crate::suite::{ReadScope, Source};

/// One source that has a language, with its tools found.
#[derive(Clone)]
pub struct Job<'a> {
    pub source: &'a Source,
    pub language: &'a Arc<Language>,
    pub tools: Vec<Arc<Tool>>,
    pub sanitize: bool,
    /// Whether it names a class that lies beside it, which then hides any of the library.
    pub uses_neighbours: bool,
    pub key: Digest,
    /// The files in the key, and when they were read.
    pub files: Witness,
    pub read_at: Moment,
}

/// All that is known to matter before the compiler has said which other files it read.
#[derive(Serialize)]
struct Key<'a> {
    version: &'a str,
    source: Source,
    files: Vec<(Named<'a>, String)>,
    tools: Vec<&'a str>,
    libraries: Vec<String>,
    /// What a tool that is a script may start.
    installed: Option<String>,
    machine: &'a str,
    /// It decides which settings Cargo reads.
    cargo_home: Option<OsString>,
    sanitize: bool,
    uses_neighbours: bool,
    /// A build that saw the answers is no good confined.
    is_confined: bool,
    shared: Vec<Named<'a>>,
}

impl<'a> Job<'a> {
    pub fn new(
        context: &Context,
        source: &'a Source,
        language: &'a Arc<Language>,
    ) -> Result<Self, BuildFailure> {
        let tools = context.toolchains.of(language).map_err(BuildFailure::Judge)?;
        let read_at = Moment::now();
        let above = context.folders_above(source);
        let settings = above.flat_map(|folder| language.settings_files.iter().map(|name| folder.join(name)));
        let files = Witness::of(source.files().into_iter().chain(settings.filter(|file| file.is_file())));
        let is_oversize = |file: &PathBuf| {
            language.claims(file) && file.metadata().is_ok_and(|file| file.len() > MAX_SOURCE_BYTES)
        };
        if files.files().any(is_oversize) {
            let limit = text::size(MAX_SOURCE_BYTES);
            return Err(BuildFailure::Compile(format!("the source exceeds the limit of {limit}")));
        }
        let mut contents = Vec::new();
        for file in files.files() {
            contents.push((Named(file), Digest::of_file(file).map_err(|error| unreadable(file, error))?));
        }
        let sanitize = (context.sanitize || source.is_sanitized)
            && source.read_scope != ReadScope::Judge
            && !language.sanitize.0.is_empty();
        let uses_neighbours = language.finds_classes() && names_a_neighbour(context, source);
        let scripts: Vec<_> = tools.iter().filter(|tool| is_own_script(tool)).cloned().collect();
        let for_building = Language {
            time_factor: None,
            memory_extra: None,
            is_changed: false,
            ..Language::clone(language)
        };
        let cargo = context.cargo_manifest(source).and_then(|_| context.toolchains.find("cargo").ok());
        let linkers = if language.inputs == Inputs::Headers { tools.iter() } else { [].iter() };
        let key = Key {
            version: env!("CARGO_PKG_VERSION"),
            source: Source { language: Some(Arc::new(for_building)), is_sanitized: false, ..source.clone() },
            files: contents,
            tools: tools.iter().chain(&cargo).map(|tool| tool.identity.as_str()).collect(),
            libraries: linkers
                .filter_map(|tool| Some(context.libraries_in(&tool.own_libraries()?)))
                .collect(),
            installed: if scripts.is_empty() {
                None
            } else {
                context.surveyor.of_installed(&scripts, None).digest()
            },
            machine: context.machine(),
            cargo_home: cargo.as_ref().map(|_| cargo_home().into()),
            sanitize,
            uses_neighbours,
            is_confined: context.launcher.confines(),
            shared: context.suite.shared.iter().map(|path| Named(path)).collect(),
        };
        let key = Digest::new("build").with_value(&key, context.root());
        Ok(Self { source, language, tools, sanitize, uses_neighbours, key, files, read_at })
    }

    /// A script that stands in for a compiler can add any flag.
    pub fn inputs(&self, context: &Context) -> Inputs {
        let mut scripts = self.tools.iter().filter(|tool| is_own_script(tool));
        let is_unknown = |script: &Arc<Tool>| {
            self.language.inputs != Inputs::Sources || script.path.starts_with(context.root())
        };
        if scripts.any(is_unknown) { Inputs::Anything } else { self.language.inputs }
    }
}

/// Another solution that is called Queue.java is no part of this one.
fn names_a_neighbour(context: &Context, source: &Source) -> bool {
    let is_students = source.is_students();
    let is_helper = |file: &PathBuf| {
        !context.surveyor.is_solution(file)
            && !source.files().contains(file)
            && (is_students || text_of(file).is_some_and(|text| !text.contains("void main")))
    };
    let text = text_of(&source.entry).unwrap_or_default();
    source.path == source.entry && java::named_neighbours(&source.entry, &text).iter().any(is_helper)
}

fn is_own_script(tool: &Tool) -> bool {
    tool.is_script && !Os::is_packaged(&tool.path)
}
