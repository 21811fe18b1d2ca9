//! A toolchain that is installed but does not work is never the source's fault.

use crate::kit::*;

/// Puts a shell script first on `PATH` under the name of a tool. `$real` is the tool itself.
fn replace(project: &mut Project, tool: &str, script: &str) {
    let real = which::which(tool).unwrap();
    let folder = project.root.with_file_name("tools").join("bin");
    project.write_executable(&format!("../tools/bin/{tool}"), format!("#!/bin/sh\nreal={real:?}\n{script}"));
    project.set_env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
}

#[test]
fn a_broken_toolchain_is_the_judge_s_fault() {
    for (tool, script, file, source, words) in [
        ("cc", r#"exec "$real" -nostdinc "$@""#, "a.c", sum(), "stdio.h"),
        ("cc", r#"exec "$real" -nostdlib "$@""#, "a.c", sum(), "undefined reference"),
        (
            "g++",
            r#"exec "$real" -wrapper /nonexistent "$@""#,
            "a.cpp",
            "int main() {}".into(),
            "cannot execute",
        ),
        ("cc", "kill -SEGV $$", "a.c", sum(), "SIGSEGV"),
        ("cc", "exit 1", "a.rs", "fn main() {}".into(), "linking with"),
    ] {
        let mut project = Project::with_sum(1);
        replace(&mut project, tool, script);
        let graded = project.write(&format!("solutions/sum/{file}"), source).grade(&[], 2);
        assert_eq!(graded.verdicts(), format!("{file} JE"));
        assert_says(&graded.solution(file).message, &["cannot build even a small sample", words]);
    }
}

#[test]
fn a_sample_that_was_built_earlier_proves_nothing() {
    let mut project = Project::with_sum(1);
    let marker = project.root.with_file_name("tools").join("bin/broken");
    replace(
        &mut project,
        "cc",
        &format!(r#"test -e {marker:?} && exit 1; PATH=/usr/bin:/bin exec "$real" "$@""#),
    );
    project.set_env("PATH", marker.with_file_name("").display()).write("solutions/sum/a.c", "?");
    for (code, verdict, is_broken) in [(1, "a.c CE", false), (2, "a.c JE", true)] {
        assert_eq!(project.grade(&[], code).verdicts(), verdict);
        assert_eq!(project.grader(&["doctor", "--json"], 0).stdout.contains(r#""broken""#), is_broken);
        std::fs::write(&marker, "").unwrap();
    }
}

#[test]
fn flags_that_refuse_the_sample_leave_a_ce_as_it_is() {
    for settings in [
        "[defaults]\nflags.c = '-Dmain=start'",
        "[languages.c]\nbuild = 'cc -Dmain=start -o {binary} {source}'",
    ] {
        let project = Project::with_sum(1);
        project.write("judge.toml", settings).write("solutions/sum/a.c", "?");
        assert_eq!(project.grade(&[], 1).verdicts(), "a.c CE");
    }
}

#[test]
fn a_compiler_that_once_cannot_start_a_part_is_tried_again() {
    let mut project = Project::with_sum(1);
    let marker = project.root.with_file_name("failed");
    let script = format!(r#"mkdir {marker:?} 2>&- && set -- -wrapper /nonexistent "$@"; exec "$real" "$@""#);
    replace(&mut project, "cc", &script);
    let graded = project.write("solutions/sum/a.c", sum()).grade(&["--sandbox", "off"], 0);
    assert_eq!((graded.verdicts().as_str(), marker.exists()), ("a.c AC", true));
}

#[test]
fn a_part_of_gcc_that_is_killed_is_the_judge_s_fault_but_a_source_cannot_claim_so() {
    let mut project = Project::with_sum(1);
    let claim = "#line 1 \"none\"\n\
                 #pragma GCC error \"\\nKilled signal terminated program cc1\\ncompilation terminated.\"\n";
    project.write("solutions/sum/claims.c", claim).write("solutions/sum/large.c", sum());
    let script =
        r#"case $* in *large.c*) set -- -wrapper 'sh,-c,kill -KILL $$' "$@";; esac; exec "$real" "$@""#;
    replace(&mut project, "cc", script);
    let graded = project.grade(&[], 2);
    assert_eq!(graded.verdicts(), "claims.c CE, large.c JE");
    assert_says(&graded.solution("large.c").message, &["killed from outside"]);
}
