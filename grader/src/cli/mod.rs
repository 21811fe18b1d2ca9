//! The command line: one file per command. All printing and all exit codes are here.

mod add;
mod added;
mod arguments;
mod check;
mod class;
mod clean;
mod completions;
mod console;
mod context;
mod diff;
mod doctor;
mod exec;
mod export;
mod export_icpc;
mod flags;
mod generate;
mod given_format;
mod global;
mod grading;
mod infer;
mod init;
mod last_run;
mod list;
mod listen;
mod local;
mod log;
mod man;
mod misuse;
mod portable;
mod progress;
mod publish;
mod report;
mod run;
mod schema;
mod setter;
mod slurm;
mod slurm_task;
mod stress;
mod test;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use self::console::Console;
use self::context::{Context, FOUND_FAULT, IMPOSSIBLE, SUCCESS, enter};
use crate::process::{Host, Os, Platform};

/// The whole of the `grader` program.
pub fn main() -> ExitCode {
    let host = Host::init();
    Os::with_room_for_stack(|| execute(host))
}

fn execute(host: Host) -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        misuse::record(&error);
        error.exit()
    });
    let console = Console::new(&arguments.global);
    let outcome = log::start().and_then(|()| enter(arguments.global.directory.as_ref())).and_then(|folder| {
        dispatch(&Context { host, console, folder, moved_to: arguments.global.directory }, arguments.command)
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        console.error(&format!("{error:#}"));
        IMPOSSIBLE
    }))
}

/// Returns the exit code.
fn dispatch(context: &Context, command: Command) -> Result<u8> {
    match command {
        Command::Run(arguments) => match &arguments.cluster.slurm_task {
            Some(ledger) => slurm_task::execute(context, ledger),
            None => run::execute(context, &arguments),
        },
        Command::Test(arguments) => test::execute(context, &arguments),
        Command::Exec(arguments) => exec::execute(context, &arguments),
        Command::List(arguments) => list::execute(context, &arguments),
        Command::Diff(arguments) => diff::execute(context, &arguments),
        Command::Report(arguments) => report::execute(context, &arguments),
        Command::Add(arguments) => add::execute(context, &arguments),
        Command::Generate(arguments) => generate::execute(context, &arguments),
        Command::Check(arguments) => check::execute(context, &arguments),
        Command::Stress(arguments) => stress::execute(context, &arguments),
        Command::Class(arguments) => class::execute(context, &arguments),
        Command::Export(arguments) => export::execute(context, &arguments),
        Command::Infer(arguments) => infer::execute(context, &arguments),
        Command::Init(arguments) => init::execute(context, &arguments),
        Command::Doctor(arguments) => doctor::execute(context, &arguments),
        Command::Clean(_) => clean::execute(context),
        Command::Completions(arguments) => completions::execute(context, &arguments, Arguments::command()),
        Command::Man(arguments) => man::execute(context, &arguments, Arguments::command()),
        Command::Schema(arguments) => schema::execute(context, &arguments),
    }
}
