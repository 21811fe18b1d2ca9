//! An online-judge-style batch grader.

mod build;
mod cache;
mod compare;
mod config;
mod model;
mod process;
mod report;
mod score;
mod suite;
