//! An online-judge-style batch grader.

mod compare;
mod config;
mod model;
mod report;
mod score;
mod suite;
