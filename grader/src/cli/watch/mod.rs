//! `--watch`: grading again what each save affects, until Ctrl-C.

mod echoes;
mod saves;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};

use self::echoes::Echoes;
use self::saves::Saves;
use super::grading::{Grading, Load, Repeat};
use super::progress::Progress;
use super::publish::{Outputs, Publisher, failure};
use super::{Context, portable};
use crate::build::InputLog;
use crate::cache::Cache;
use crate::config::Project;
use crate::model::{Code, Coverage, Outcome, RealPath, Report, text};
use crate::plan::Failed;
use crate::process::Cancel;
use crate::report::plain;
use crate::run::{self, Contents, Entry, Options, Snapshot};
use crate::suite::Suite;

/// How soon Ctrl-C and the end of a run are noticed.
const PATIENCE: Duration = Duration::from_millis(15);

struct Watch<'a> {
    context: &'a Context,
    grading: &'a Grading,
    options: &'a Options,
    load: Load<'a>,
    saves: Saves,
    contents: Contents,
    builds: InputLog,
    echoes: Echoes,
    roots: BTreeSet<PathBuf>,
}

/// The project at one moment. There is no suite while the settings are broken.
struct State {
    suite: Option<Suite>,
    snapshot: Snapshot,
}

pub fn execute(
    context: &Context,
    grading: &Grading,
    options: &Options,
    load: Load,
    repeat: Repeat,
) -> Result<u8> {
    // Each round shows only its own results; the report folder and the last run hold everything.
    let saver = Publisher::new(context, &grading.outputs)?;
    let shown = Outputs { report_dir: None, open: false, ..grading.outputs.clone() };
    let publisher = Publisher::new(context, &shown)?;
    let mut watch = Watch::new(context, grading, options, load)?;
    let (mut graded, mut whole) = (Snapshot::default(), Report::default());
    let mut state = watch.look();
    loop {
        let affected = state.snapshot.affected_since(&graded, &watch.builds);
        let latest = match &state.suite {
            Some(suite) if !affected.is_empty() => match watch.grade(suite, &state.snapshot, affected) {
                Ok(report) => Some(report),
                Err(newer) => {
                    state = *newer;
                    continue;
                }
            },
            _ => None,
        };
        if state.suite.is_some() {
            let unchanged = || Report { problems: Vec::new(), diagnostics: Vec::new(), ..whole.clone() };
            let news = latest.clone().unwrap_or_else(unchanged);
            whole = state.snapshot.whole(whole, news);
            watch.save(whole.clone(), state.suite.as_ref(), &saver, repeat);
            // What a fault of the machine kept from being graded is tried again at the next change.
            if latest.as_ref().is_none_or(|report| report.complete) {
                graded = state.snapshot.clone();
            }
        } else {
            watch.save(failure(state.snapshot.diagnostics.clone()), None, &saver, repeat);
        }
        match latest {
            Some(mut report) => {
                grading.name_commands(context, &mut report, repeat);
                report.withhold_hidden(grading.show_hidden);
                report.replace_diagnostics(whole.diagnostics.clone());
                publisher.publish(Report { coverage: Coverage::Part, ..report });
            }
            None => {
                let unchanged = failure(state.snapshot.diagnostics.clone());
                context.console.warn(&unchanged.warnings);
                unchanged.errors.iter().for_each(|error| context.console.error(error));
            }
        }
        if !options.cancel.is_set() {
            let (totals, stop) = (whole.totals(), "watching for changes; Ctrl-C stops");
            let all = text::count(totals.solutions, "solution");
            context.console.say(&format!("{} of {all} as expected; {stop}", totals.as_expected));
        }
        watch.echoes.expect();
        state = loop {
            if let Some(signal) = options.cancel.signal() {
                return Ok(Outcome::Stopped(signal).exit_code());
            } else if let Some(newer) = watch.change_from(&state.snapshot) {
                break newer;
            }
        };
    }
}

impl<'a> Watch<'a> {
    fn new(context: &'a Context, grading: &'a Grading, options: &'a Options, load: Load<'a>) -> Result<Self> {
        let cache = &options.environment.cache_folder;
        let state = Cache::state_of(cache).folder().to_owned();
        let written = grading.outputs.report_dir.iter().chain([cache, &state]);
        let own = written.map(|folder| folder.real_path().unwrap_or(context.folder.join(folder)));
        let saves = Saves::new(own.filter(|folder| !context.folder.starts_with(folder)).collect())
            .context("cannot watch for changes")?;
        Ok(Self {
            context,
            grading,
            options,
            load,
            saves,
            contents: Contents::default(),
            builds: InputLog::default(),
            echoes: Echoes::default(),
            roots: BTreeSet::new(),
        })
    }

    /// Reads the project, again if a save could have come before its folders were watched.
    fn look(&mut self) -> State {
        let suite = (self.load)().map(|suite| self.grading.guarded(suite));
        let root =
            suite.as_ref().map_or(Project::find_root(&self.context.folder), |suite| &suite.project.root);
        if self.roots.insert(root.to_owned()) {
            self.saves.follow_tree(root);
            return self.look();
        }
        let snapshot = match &suite {
            Ok(suite) => Snapshot::of(suite, self.options, &mut self.contents),
            Err(error) => Snapshot::of_error(error.diagnostic(Code::BadSettings)),
        };
        // These may lie outside the root, or behind links.
        let files: Vec<PathBuf> = self.contents.take_read();
        let real = files.iter().filter_map(|file| file.real_path().ok());
        real.chain(files.clone()).for_each(|file| self.saves.follow(file.parent().unwrap_or(Path::new("/"))));
        self.context.console.warn(self.saves.failure.take().as_slice());
        State { suite: suite.ok(), snapshot }
    }

    /// Waits a moment for a save that makes a difference.
    fn change_from(&mut self, snapshot: &Snapshot) -> Option<State> {
        let saved = self.saves.next(PATIENCE)?;
        if self.echoes.are_all(&saved, &self.contents) {
            return None;
        }
        saved.iter().for_each(|path| self.contents.forget(path));
        Some(self.look()).filter(|state| state.snapshot != *snapshot)
    }

    /// Grades these solutions, unless a save comes first: then the error is the newer state.
    fn grade(
        &mut self,
        suite: &Suite,
        snapshot: &Snapshot,
        affected: Vec<Entry>,
    ) -> Result<Report, Box<State>> {
        let (host, console) = (self.context.host, self.context.console);
        let names = text::some_of(affected.iter().map(|(_, path)| plain(path)), 3);
        console.say(&format!("\ngrading {names}"));
        let mut options = Options { reuse: true, cancel: Cancel::default(), ..self.options.clone() };
        options.input_log = Some(self.builds.clone());
        options.files = options.files.map(|files| files.for_another_run().into());
        if affected.len() < snapshot.count() {
            options.selection.failed = Some(Failed::only(affected, options.selection.failed.as_ref()));
        }
        std::thread::scope(|scope| {
            let run = scope.spawn(|| {
                let progress = Progress::new(console);
                run::grade(host, suite, &options, &|event| progress.show(event))
            });
            let mut newer = None;
            while !run.is_finished() && newer.is_none() && !self.options.cancel.is_set() {
                self.echoes.expect();
                newer = self.change_from(snapshot);
            }
            options.cancel.cancel();
            let report = run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            newer.map_or(
                Ok(Report { signal: report.signal.and(self.options.cancel.signal()), ..report }),
                |newer| Err(Box::new(newer)),
            )
        })
    }

    fn save(&self, mut whole: Report, suite: Option<&Suite>, publisher: &Publisher, repeat: Repeat) {
        whole.coverage = self.options.selection.coverage(suite);
        self.grading.keep(self.context, &mut whole, repeat);
        portable::strip(&self.context.folder, &mut whole);
        let (console, known) = (self.context.console, whole.diagnostics.len());
        let written = publisher.save(&mut whole);
        whole.diagnostics.drain(known..).for_each(|kept| console.warn(&[kept.message]));
        if let Err(error) = written {
            console.error(&error.to_string());
        }
    }
}
