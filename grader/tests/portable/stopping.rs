//! Nothing that a solution starts outlives it.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use crate::kit::{Project, soon};

/// A solution whose child adds to a file for a minute. It goes on with `rest` once that has begun.
fn with_child(project: &Project, rest: &str) {
    let file = project.temporary.with_file_name("beats");
    let child =
        "import sys, time\nfor _ in range(1200): open(sys.argv[1], 'ab', 0).write(b'x'); time.sleep(0.05)";
    let source = format!(
        "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {child:?}, {file:?}])\n\
         for _ in range(1200):\n    if os.path.exists({file:?}): break\n    time.sleep(0.05)\n{rest}"
    );
    project.write("solutions/sum/a.py", source).write("testcases/sum/problem.toml", "time_limit = '60s'");
}

fn beats(project: &Project) -> u64 {
    fs::metadata(project.temporary.with_file_name("beats")).map_or(0, |file| file.len())
}

fn is_still(project: &Project) -> bool {
    let before = beats(project);
    sleep(Duration::from_secs(1));
    before > 0 && beats(project) == before
}

#[test]
fn a_grandchild_ends_with_its_case() {
    let project = Project::with_sum(1);
    with_child(&project, "print(3)");
    assert_eq!(project.grade(&["--sandbox", "off"], 0).verdicts(), "a.py AC");
    assert!(is_still(&project));
}

#[test]
fn the_whole_tree_ends_when_the_grader_is_killed() {
    let project = Project::with_sum(1);
    with_child(&project, "time.sleep(60)");
    let mut command = project.command(&["run", "--sandbox", "off"]);
    let log = fs::File::create(project.root.join("log")).unwrap();
    let mut grader = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let has_begun = soon(|| beats(&project) > 0);
    let earlier_end = grader.try_wait().unwrap();
    grader.kill().and_then(|()| grader.wait()).unwrap();
    assert!(has_begun && earlier_end.is_none(), "{earlier_end:?}: {}", project.read("log"));
    assert!((0..10).any(|_| is_still(&project)));
    assert!(soon(|| fs::read_dir(&project.temporary).unwrap().next().is_none()));
}
