//! An online-judge-style batch grader.

mod compare;
mod model;
mod report;
mod score;
