//! What holds on every system, with programs in standard C, C++ and Python.

mod commands;
mod files;
mod judges;
#[allow(dead_code, reason = "the other command tests use the rest")]
#[path = "../cli/kit.rs"]
mod kit;
mod programs;
mod stopping;
mod verdicts;
#[cfg(windows)]
mod windows;
