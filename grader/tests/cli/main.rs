//! The built program, used as people use it. One module for each topic.

#![cfg(unix)]

mod add;
mod agreement;
mod building;
mod cargo_settings;
mod cases;
mod check;
mod checkers;
mod class;
#[cfg(target_os = "linux")]
mod confining;
mod course;
mod crashes;
mod daily;
mod distinct;
mod editors;
mod examples;
mod exec;
mod explaining;
mod export_icpc;
mod failure_files;
mod finding;
mod flags;
mod generate;
mod grading;
mod green;
mod guides;
mod harness;
mod hiding;
mod hints;
mod idioms;
mod infer;
mod kit;
mod languages;
mod listen;
mod manual;
#[cfg(target_os = "linux")]
mod measuring;
mod ordinary;
mod packages;
mod pipelines;
mod programs;
mod released;
mod repositories;
mod settings;
mod shards;
mod shortcuts;
#[cfg(target_os = "linux")]
mod state;
mod stopping;
mod stress;
mod structure;
mod students;
mod subtasks;
mod toolchains;
mod watch;
