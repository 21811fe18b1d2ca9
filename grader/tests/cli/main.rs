//! The built program, used as people use it. One module for each topic.

mod browser;
mod building;
mod checkers;
mod class;
#[cfg(target_os = "linux")]
mod confining;
mod daily;
mod examples;
mod finding;
mod grading;
mod kit;
mod languages;
mod manual;
#[cfg(target_os = "linux")]
mod measuring;
mod packages;
mod released;
mod settings;
mod shards;
#[cfg(target_os = "linux")]
mod stopping;
mod structure;
mod watch;
