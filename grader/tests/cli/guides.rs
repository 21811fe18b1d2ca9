//! Each guide is followed from an empty folder, and shows what really happens.

use std::path::Path;

use crate::kit::*;

/// A block after "Write `name`:" is that file. In a `console` block, a command exits with 0 unless its comment
/// says otherwise, and prints each line below it; `…` stands for the rest of a line.
fn follow(guide: &str) {
    let page = std::fs::read_to_string(repository().join("docs/guides").join(guide)).unwrap();
    let mut project = Project::new();
    let path =
        format!("{}:{}", Path::new(GRADER).parent().unwrap().display(), std::env::var("PATH").unwrap());
    project.set_env("PATH", path).set_env("COLUMNS", 200);
    let parts: Vec<&str> = page.split("```").collect();
    assert!(parts.len() > 10, "{guide} has few blocks");
    for [before, block] in parts.as_chunks().0 {
        let (kind, text) = block.split_once('\n').unwrap();
        if kind == "console" {
            format!("\n{text}").split("\n$ ").skip(1).for_each(|step| take(&project, step));
        } else {
            let name = before.trim_end().strip_suffix("`:").and_then(|start| start.rsplit('`').next());
            project.write(name.unwrap_or_else(|| panic!("{guide} names no file for:\n{text}")), text);
        }
    }
}

fn take(project: &Project, step: &str) {
    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
    let code = command.split_once("# exits with ").map_or(0, |(_, code)| code.parse().unwrap());
    let done = Done::from(project.program("sh").args(["-c", command]).output().unwrap()).expecting(code);
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in shown.lines().map(words) {
        let fits = |printed: String| {
            line.strip_suffix('…').map_or(printed == line, |start| printed.starts_with(start))
        };
        assert!(
            done.stdout.lines().map(words).any(fits),
            "{command} does not print {line:?}:\n{}",
            done.stdout
        );
    }
}

#[test]
fn a_contest() {
    if has(&["g++", "python3"]) {
        follow("contest.md");
    }
}

#[test]
fn a_class() {
    if has(&["python3"]) && is_confined() {
        follow("class.md");
    }
}

#[test]
fn a_problem() {
    if has(&["python3"]) {
        follow("problem.md");
    }
}
