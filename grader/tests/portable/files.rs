//! Names, links and the cache.

use crate::kit::{Project, assert_says};
use crate::programs::{SUM_PY, native, sum};

#[test]
fn a_link_that_git_checked_out_as_text_is_named() {
    for (file, target) in [
        ("testcases/sum/2.in", "1.in"),
        ("testcases/sum/2.out", "../sum/1.out"),
        ("testcases/sum/more", "../../data"),
        ("solutions/sum/a.py", "../../data/a.py"),
    ] {
        let project = Project::with_sum(2);
        project.write("solutions/sum/a.py", SUM_PY).write("data/a.py", SUM_PY).write(file, target);
        let done = project.grader(&["run", "--json"], 2);
        assert_says(&done.stdout, &["symbolic link that Git checked out as text", "core.symlinks"]);
    }
}

#[test]
fn an_answer_that_only_looks_like_a_path_is_an_answer() {
    let project = Project::with_sum(1);
    project.write("testcases/sum/1.out", "..").write("solutions/sum/a.py", "print('..')");
    project.grade(&[], 0);
}

#[test]
fn a_build_is_kept_until_its_header_changes() {
    let mut project = Project::with_sum(1);
    let source = native("#include \"../../my library/extra.h\"\nprintf(\"%lld\\n\", a + b + EXTRA);");
    project.set_env("GRADER_LOG", "debug").write("my library/extra.h", "#define EXTRA 0\n");
    project.write("solutions/sum/a.c", source);
    project.grader(&["run"], 0);
    assert_says(&project.grader(&["run"], 0).stderr, &["reusing a build"]);
    project.write("my library/extra.h", "#define EXTRA 1\n").grader(&["run"], 1);
    project.grader(&["clean"], 0);
    assert!(!project.grader(&["run"], 1).stderr.contains("reusing a build"));
}

#[test]
fn reports_have_slashes_and_none_of_this_machines_folders() {
    let project = Project::new();
    project
        .sum_cases("testcases/set/sum/group", 1)
        .write("testcases/set/sum/problem.toml", "")
        .write("solutions/set/sum/a.c", sum())
        .write("solutions/set/sum/b.py", "1 / 0");
    let done = project.grader(&["run", "--json", "--report-dir", "out"], 1);
    let graded = done.graded();
    assert_eq!(graded.cases("solutions/set/sum/a.c"), "group/1 AC");
    assert_eq!(graded.0.problems[0].id, "set/sum");
    let own = project.root.parent().unwrap().file_name().unwrap().to_str().unwrap();
    assert!(!project.read("out/report.json").contains(own), "{}", project.read("out/report.json"));
    assert!(!project.read("out/failures/files.txt").contains('\\'));
    project.grader(&["run", "--report-dir", "out", "--baseline", "out/report.json"], 0);
}
