//! What users stored with a released version. The fixtures here are never edited.

use crate::kit::*;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository().join("grader/tests/fixtures/format-1").join(name)).unwrap()
}

/// Whether everything in `old` is in `new`, which may have more fields.
fn is_kept(old: &serde_json::Value, new: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    match (old, new) {
        (Object(old), Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| is_kept(old, new)))
        }
        (Array(old), Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn settings_of_format_1_mean_what_they_meant() {
    let project = Project::new();
    let with_files =
        |body: &str| c(&format!(r#"freopen("sum.in","r",stdin);freopen("sum.out","w",stdout);{body}"#));
    let checker = r#"long got,wanted;fscanf(fopen(argv[3],"r"),"%ld",&wanted);return fscanf(fopen(argv[2],"r"),"%ld",&got)!=1||got!=wanted;"#;
    project
        .write("judge.toml", fixture("judge.toml"))
        .write("problems/week1/sum/problem.toml", fixture("problem.toml"))
        .sum_cases("problems/week1/sum/sample", 2)
        .sum_cases("problems/week1/sum/secret", 1)
        .write("problems/week1/sum/check.c", c(checker))
        .write("problems/week1/sum/generate.c", "")
        .write("problems/week1/sum/validate.c", "")
        .write("lib/add.h", ADD)
        .write("class/student-01/week1/sum.c", with_files("\n#include \"../../../lib/add.h\"\n"))
        .write("solutions/week1/sum/drafts/old.c", "(")
        .write("solutions/week1/sum/right.c", with_files(ADD))
        .write("solutions/week1/sum/small.c", with_files("puts(\"3\");"))
        .write("solutions/week1/sum/word.plain", "test $GREETING = hello && echo 4 > sum.out");
    let graded = project.grade(&[], 0);
    let problem = &graded.0.problems[0];
    assert_eq!((&*problem.id, problem.time_limit_ms, problem.memory_limit_kib), ("week1/sum", 3000, 65536));
    assert_eq!(graded.verdicts(), "sum.c AC, right.c AC, small.c WA, word.plain WA");
    assert_eq!(
        problem.solutions.iter().map(|solution| solution.score).collect::<Vec<_>>(),
        [100., 100., 15., 15.]
    );
    assert_eq!((problem.solutions[0].time_limit_ms, problem.solutions[0].cases[2].hidden), (6000, true));
}

#[test]
fn a_report_of_format_1_opens_whole() {
    let project = Project::new();
    let again = project
        .write("old.json", fixture("report.json"))
        .grader(&["report", "old.json", "--json", "--report-dir", "out"], 1);
    assert!(is_kept(&fixture("report.json").parse().unwrap(), &again.stdout.parse().unwrap()));
    assert_says(&project.read("out/scores.csv"), &["student-01"]);
}

#[test]
fn a_report_of_a_newer_format_is_refused() {
    let project = Project::new();
    project.write("new.json", r#"{"format": 1000, "results": {}}"#);
    assert_says(&project.grader(&["report", "new.json"], 2).stderr, &["new.json", "1000"]);
}

#[test]
fn the_schemas_name_every_key_of_the_fixtures() {
    for (schema, text) in [
        ("judge", fixture("judge.toml")),
        ("problem", fixture("problem.toml")),
        ("report", fixture("report.json")),
    ] {
        let file: serde_json::Value = text.parse().unwrap_or_else(|_| toml::from_str(&text).unwrap());
        let schema: serde_json::Value = Project::new().grader(&["schema", schema], 0).stdout.parse().unwrap();
        assert!(
            file.as_object().unwrap().keys().all(|key| schema["properties"][key]["description"].is_string()),
            "{schema}"
        );
    }
}
