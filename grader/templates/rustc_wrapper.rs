//! Cargo starts this with a rustc command, which it runs with the project's flags added.

use std::process::{Command, exit};

const FLAGS: &[&str] = &[/* flags */];

fn main() -> std::io::Result<()> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    // A macro cannot be linked statically.
    let linking = if has("proc-macro") && !has("--target") { "-crt-static" } else { "+crt-static" };
    // The question for rustc's version takes no flags.
    let flags = FLAGS.iter().filter(|_| !has("-vV")).map(|flag| flag.replace("+crt-static", linking));
    let status = Command::new(&words[0]).args(&words[1..]).args(flags).status()?;
    exit(status.code().unwrap_or_else(|| {
        eprintln!("rustc ended with {status}");
        1
    }))
}
