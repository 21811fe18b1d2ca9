//! ICPC and Polygon packages.

use std::path::{Path, PathBuf};

use super::{Problem, Solution};
use crate::config::Project;

pub fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file() || folder.join("problem.xml").is_file()
}

/// `outside` are the solutions that the project's own patterns found for this problem.
pub fn load(_project: &Project, id: String, folder: PathBuf, outside: Vec<Solution>) -> Problem {
    let fault = Some("contest packages are not implemented".into());
    Problem { id, folder, is_package: true, solutions: outside, fault, ..Problem::default() }
}
