//! The worked examples under docs/examples do what docs/checkers.md says.

use crate::kit::{Graded, Project, has};

fn graded(example: &str) -> Option<Graded> {
    has(&["python3"]).then(|| Project::copy_of(&format!("docs/examples/{example}")).grade(&[], 0))
}

#[test]
fn checker() {
    let Some(graded) = graded("checker") else { return };
    assert_eq!(graded.verdicts(), "smallest.py AC, trivial.py WA");
    assert_eq!(graded.case("trivial.py").message, "both factors must be above 1");
}

#[test]
fn interactor() {
    let Some(graded) = graded("interactor") else { return };
    assert_eq!(graded.cases("bisect_range.py"), "1 AC, 2 AC, 3 AC");
    assert_eq!(graded.cases("count_up.py"), "1 AC, 2 WA, 3 WA");
}

#[test]
fn subtasks() {
    let Some(graded) = graded("subtasks") else { return };
    assert_eq!(
        ["formula.py", "loop.py", "narrow.py"].map(|name| graded.solution(name).score),
        [100.0, 50.0, 40.0]
    );
}
