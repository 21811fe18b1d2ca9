//! One file per format, each from the results alone to a writer.
//!
//! The formats share what they say: `findings` picks the failures, `explain` words them as `line`s,
//! `class` adds up the scores of authors, and `text` keeps what users wrote harmless.

mod authors;
pub mod baseline;
pub mod case_files;
mod class;
mod copies;
mod explain;
mod files;
mod findings;
pub mod folder;
pub mod github;
mod gradescope;
mod handouts;
mod html;
pub mod json;
mod junit;
mod line;
pub mod markdown;
mod marks;
mod migrate;
mod overview;
pub mod pipeline;
mod regrade;
mod spreadsheet;
mod standing;
pub mod terminal;
mod text;
mod times;

pub use class::Student;
pub use files::portable;
pub use gradescope::write_autograder_results;
pub use handouts::pages;
pub use standing::final_marks;
pub use text::{pad, plain, plain_lines, shell_word, symbol, width};

#[cfg(test)]
mod tests;
