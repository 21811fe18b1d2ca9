//! Who is in a class.

use std::path::Path;

use crate::config::Project;

/// A broad pattern such as `{author}/{problem}.*` also matches the project's own folders.
pub fn could_be_a_student(project: &Project, path: &Path) -> bool {
    let teachers = project
        .solutions
        .iter()
        .filter(|pattern| !pattern.has_author())
        .map(|pattern| pattern.fixed_folder());
    let shared = project.shared.iter().map(|entry| entry.value.as_str());
    let mut own = teachers.chain(shared).chain([project.testcases.fixed_folder()]);
    !own.any(|folder| project.root.join(folder).starts_with(path)) && !holds_a_report(path)
}

pub fn holds_a_report(folder: &Path) -> bool {
    ["report.json", "junit.xml", "index.html"].iter().all(|name| folder.join(name).is_file())
}
