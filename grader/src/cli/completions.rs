use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::{Context, SUCCESS};

/// Print a shell's completion script
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions powershell | Out-String | Invoke-Expression")]
pub struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(context: &Context, arguments: &Arguments, mut command: Command) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "grader", &mut script);
    context.console.print_raw(|out| out.write_all(&script))?;
    Ok(SUCCESS)
}
