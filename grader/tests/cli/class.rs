//! The worked class of the docs.

use serde_json::Value;

use crate::kit::{Project, assert_says, repository};

#[test]
fn the_example_class_gets_its_scores_and_feedback() {
    let project = Project::copy_of("docs/examples/class");
    let log = project.grader(&["run", "-v", "--report-dir", "reports"], 0);
    let scores = [
        "\u{FEFF}author,longest,sum,total",
        "student-01,100,100,200",
        "student-02,75,50,125",
        "student-03,,50,50",
        "student-04,,0,0",
        "student-05,,,0",
    ];
    assert_eq!(project.read("reports/scores.csv").lines().collect::<Vec<_>>(), scores);
    assert_says(
        &log.stdout,
        &["sum: 2 students made this mistake", "overflow", "student-04/sum.c: compile error"],
    );

    let table = log.stdout.split("\n\n").find(|section| section.starts_with("  Scores")).unwrap();
    let manual = std::fs::read_to_string(repository().join("docs/class.md")).unwrap();
    assert_says(&manual, &table.lines().collect::<Vec<_>>());

    let results: Value =
        serde_json::from_str(&project.read("reports/authors/student-02/results.json")).unwrap();
    let tests: f64 =
        results["tests"].as_array().unwrap().iter().filter_map(|test| test["score"].as_f64()).sum();
    assert_eq!((results["score"].as_f64(), tests), (Some(125.0), 125.0));
    assert!(!project.read("reports/authors/student-02/index.html").contains("student-03"));

    // The input and the answer of a hidden case that two students fail.
    let mut files = project.snapshot();
    files.retain(|path, _| path.starts_with(project.root.join("reports")));
    let files = files.into_values().map(|bytes| String::from_utf8(bytes).unwrap());
    for text in files.chain([log.stdout, log.stderr]) {
        assert!(!text.contains("1900000007") && !text.contains("5700000021"));
    }
}
