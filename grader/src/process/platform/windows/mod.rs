//! Windows 10 and later: a job object for each run. It confines nothing.

mod call;
mod channel;
mod crash;
mod files;
mod job;
mod meter;
mod names;
mod pipes;
mod stack;
mod starter;
mod system;
mod tools;
mod workers;

pub use system::Windows;
