//! `run --slurm`: the submitter.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::Context;
use crate::cache::{Cache, Digest};
use crate::cluster::{self, Array, Ledger, Order, Status};
use crate::judge::{Environment, SandboxMode};
use crate::model::{Code, Diagnostic, Report, Shard, in_millis, text};
use crate::process::{Cancel, Os, Platform};
use crate::report::plain;
use crate::run::{self, Options};
use crate::suite::Suite;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "On a cluster")]
pub struct Slurm {
    /// Grade in N shards, as one Slurm job array over a shared filesystem
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "watch"])]
    pub slurm: Option<NonZeroUsize>,
    /// An argument for sbatch, such as --partition=short; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "slurm")]
    sbatch_arg: Vec<OsString>,
    /// More arguments for sbatch
    #[arg(last = true, value_name = "SBATCH_ARG", requires = "slurm")]
    rest: Vec<OsString>,
    /// Be one task of the array that has this ledger
    #[arg(long, value_name = "DIR", hide = true)]
    pub slurm_task: Option<PathBuf>,
}

impl Slurm {
    /// The report that one machine would have made. It still holds what hidden cases showed.
    pub fn grade(
        &self,
        context: &Context,
        suite: &Suite,
        options: &Options,
        shards: usize,
    ) -> Result<Report> {
        ensure!(Os::HAS_UNIX_SHELL, "--slurm does not work on Windows; run it on the cluster's login node");
        let started_at = Instant::now();
        let Some(run) = run::heading(suite, options, shards) else {
            // Nothing would run, and this says why.
            return Ok(run::grade(context.host, suite, options, &|_| {}));
        };
        // While the cache is open, no task trims it.
        let cache = Cache::open(&options.environment.cache_folder)?;
        let mut key = Digest::new("slurm")
            .with_value(&run, &suite.project.root)
            .with([options.environment.sandbox as u8]);
        let ledger = Ledger { folder: cache.state.ledger(key.add_path(&suite.project.root))? };
        let count = run.count;
        let order =
            Order { folder: context.folder.clone().into(), arguments: std::env::args_os().collect(), run };
        let _lock =
            ledger.begin(&order).with_context(|| format!("cannot use {}", ledger.folder.display()))?;

        let program = std::env::current_exe().context("cannot find the grader's own file")?;
        let cores = options.jobs.map(|jobs| format!("--cpus-per-task={jobs}").into());
        let words: Vec<OsString> =
            cores.into_iter().chain(self.sbatch_arg.clone()).chain(self.rest.clone()).collect();
        let array = Array {
            ledger: &ledger,
            count,
            program: &program,
            sbatch_arguments: &words,
            cancel: &options.cancel,
        };
        let failures = array.run(&|status| context.console.say(&plain(&describe(status, count))))?;

        let mut results: Vec<Report> = (1..=count).filter_map(|index| ledger.result(index)).collect();
        let (kept, is_whole) = (results.len(), results.len() == count);
        if !is_whole {
            let sandbox = results.first().map(|shard| shard.sandbox).unwrap_or_default();
            results.push(Report { sandbox, ..ungraded(context, suite, options) });
        }
        let mut report = cluster::combine(results);
        report.elapsed_ms = in_millis(started_at.elapsed()).round();
        if is_whole {
            let _ = std::fs::remove_dir_all(&ledger.folder);
        } else {
            report.signal = options.cancel.signal();
            report.add(failures.into_iter().map(|failure| Diagnostic::new(Code::RunFailed, failure)));
            let message = format!(
                "{kept} of {} finished; the same command grades the rest",
                text::count(count, "shard")
            );
            report.add([Diagnostic::new(Code::ShardsMissing, message)]);
        }
        Ok(report)
    }
}

/// Every solution as skipped, so that those of a missing shard do not pass for never handed in.
fn ungraded(context: &Context, suite: &Suite, options: &Options) -> Report {
    let environment = Environment { sandbox: SandboxMode::Off, ..options.environment.clone() };
    let options = Options { cancel: Cancel::default(), environment, shard: None, ..options.clone() };
    options.cancel.cancel();
    let report = run::grade(context.host, suite, &options, &|_| {});
    let positions = (0..report.solutions().count()).collect();
    Report { shard: Some(Shard { positions, ..Shard::default() }), signal: None, ..report }
}

fn describe(status: &Status, count: usize) -> String {
    match status {
        Status::Submitted { job, shards } if *shards == count => {
            format!("submitted {} as Slurm job {job}", text::count(count, "shard"))
        }
        Status::Submitted { job, shards } => {
            format!("submitted the missing {shards} of {count} shards as Slurm job {job}")
        }
        Status::Rejoined { job } => format!("waiting for Slurm job {job}, which is already grading this"),
        Status::Advanced { finished, running, waiting, reason } => {
            let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
            format!(
                "{finished} of {} finished, {running} running, {waiting} waiting{reason}",
                text::count(count, "shard")
            )
        }
        Status::Unreachable(cause) => format!("still waiting: {cause}"),
    }
}
