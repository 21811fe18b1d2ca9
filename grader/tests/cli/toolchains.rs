//! A toolchain that is installed but does not work is never the source's fault.

use crate::kit::*;

const CLASS: &str = "solutions = 'submissions/{author}/{problem}.*'\n";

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
fn a_killed_part_is_the_judge_s_fault() {
    let kill = |signal| format!(r#"set -- -wrapper 'sh,-c,kill -{signal} $$' "$@""#);
    for (file, source, when, action) in [
        ("large.c", sum(), "*large.c*", kill("KILL")),
        ("large.c", sum(), "*large.c*", kill("TERM")),
        ("large.rs", "fn main() {}".into(), "*", "kill -KILL $$".into()),
    ] {
        let mut project = Project::with_sum(1);
        replace(&mut project, "cc", &format!(r#"case $* in {when}) {action};; esac; exec "$real" "$@""#));
        let graded = project.write(&format!("solutions/sum/{file}"), source).grade(&[], 2);
        assert_eq!(graded.verdicts(), format!("{file} JE"));
        assert_says(&graded.solution(file).message, &["killed from outside"]);
    }
}

#[test]
fn a_student_cannot_claim_that_the_compiler_was_killed() {
    let (project, claim) = (Project::with_sum(1), "Killed signal terminated program cc1");
    project.write("judge.toml", CLASS);
    project.write("submissions/one/sum.c", format!("#error {claim}\n")).write(
        "submissions/two/sum.c",
        format!(r#"asm(".error \"\\n{claim}\\ncompilation terminated.\"");"#),
    );
    assert_eq!(project.grade(&[], 0).verdicts(), "sum.c CE, sum.c CE");
}

#[test]
fn a_project_s_own_extensions_do_not_name_the_sample() {
    if has(&["node"]) {
        let project = Project::with_sum(1);
        project.write("judge.toml", "[languages.javascript]\nextensions = ['jsx', 'js']");
        assert_eq!(project.write("solutions/sum/a.js", "x(").grade(&[], 1).verdicts(), "a.js CE");
    }
}

#[test]
fn cargo_is_tried_with_a_package() {
    let mut project = Project::with_sum(1);
    project.write("solutions/Cargo.toml", MANIFEST).write("solutions/src/bin/sum.rs", "?");
    assert_eq!(project.grade(&[], 1).verdicts(), "sum.rs CE");
    replace(&mut project, "cargo", "echo 'it lacks a library' >&2; exit 127");
    let graded = project.write("solutions/src/bin/sum.rs", "fn main() {}").grade(&[], 2);
    assert_eq!(graded.verdicts(), "sum.rs JE");
    assert_says(&graded.solution("sum.rs").message, &["Cargo cannot build", "it lacks a library"]);
}

#[test]
fn a_source_that_speaks_of_signals_is_ce() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/a.c", r#"int main() { puts("got signal: 15") }"#);
    assert_eq!(project.grade(&[], 1).verdicts(), "a.c CE");
}

#[test]
fn only_the_sample_shows_that_sanitizers_are_missing() {
    let mut project = Project::with_sum(1);
    project.write("judge.toml", CLASS).write("submissions/one/sum.c", "#error cannot find -lubsan\n");
    assert_eq!(project.grade(&["--sanitize"], 0).verdicts(), "sum.c CE");
    project.write("judge.toml", format!("{CLASS}[defaults]\nflags.c = '-Wframe-larger-than=64 -Werror'"));
    assert_eq!(project.grade(&["--sanitize"], 0).verdicts(), "sum.c CE");
    project.write("submissions/one/sum.c", "int main() {}");
    project.write("judge.toml", format!("{CLASS}[defaults]\nflags.c = '-static'"));
    assert_says(&project.grade(&["--sanitize"], 2).solution("sum.c").message, &["its flags", "-static"]);
    for words in ["ld: cannot find -lubsan", "ld: cannot find /usr/lib64/libasan.so.8.0.0"] {
        let script =
            format!(r#"case $* in *-fsanitize*) echo {words} >&2; exit 1;; esac; exec "$real" "$@""#);
        replace(&mut project, "cc", &script);
        // The second flags refuse the sample.
        for flags in ["", "-Dscanf=int"] {
            project.write("judge.toml", format!("{CLASS}[defaults]\nflags.c = '{flags}'"));
            let graded = project.grade(&["--sanitize"], 2);
            assert_says(&graded.solution("sum.c").message, &["has no sanitizers", words]);
        }
    }
    let script = r#"case $* in *-static-libasan*) ;; *-fsanitize*) exit 1;; esac; exec "$real" "$@""#;
    replace(&mut project, "cc", script);
    project.write("judge.toml", format!("{CLASS}[defaults]\nflags.c = '-static-libasan'"));
    assert_eq!(project.write("submissions/one/sum.c", "?").grade(&["--sanitize"], 0).verdicts(), "sum.c CE");
}

#[test]
fn a_student_s_build_that_kills_itself_is_ce() {
    let project = Project::with_sum(1);
    project
        .write("judge.toml", CLASS)
        .write("testcases/sum/problem.toml", "build = ['sh', '-c', 'kill -KILL $$']\nrun = './main'")
        .write("submissions/one/sum.c", sum());
    assert_eq!(project.grade(&[], 0).verdicts(), "one CE");
}

#[test]
fn no_settings_for_cargo_refuse_the_sample() {
    let mut project = Project::with_sum(1);
    let (home, inside) = (project.root.with_file_name("cargo"), project.root.join(".local"));
    project
        .write(".local/keep", "")
        .write(".cargo/config.toml", "target.'cfg(unix)'.linker = 'tools/link'")
        .write_executable("tools/link", "#!/bin/sh\nexec cc \"$@\"")
        .write("solutions/Cargo.toml", MANIFEST)
        .write("solutions/src/bin/sum.rs", "?");
    project.set_env("CARGO_HOME", home.display()).set_env("TMPDIR", inside.display());
    project.set_env("GRADER_CACHE_DIR", inside.join("cache").display());
    for settings in [
        "build.rustflags = ['-Dmissing_docs']",
        "build.rustflags = '-Dmissing_docs'",
        "target.'cfg(unix)'.rustflags = ['-Dmissing_docs']",
    ] {
        project.write("../cargo/config.toml", settings);
        assert_eq!(project.grade(&[], 1).verdicts(), "sum.rs CE", "{settings}");
    }
}

#[test]
fn a_student_s_build_that_is_killed_once_is_tried_again() {
    let own_build = "build = 'cc -o main sum.c'\nrun = './main'";
    for files in [
        [("testcases/sum/problem.toml", own_build), ("submissions/one/sum.c", &sum())],
        [
            ("submissions/one/Cargo.toml", &format!("{MANIFEST}[[bin]]\nname = 'sum'\npath = 'sum.rs'")),
            ("submissions/one/sum.rs", "fn main() { print!(\"3\") }"),
        ],
    ] {
        for kill in ["kill -KILL $$", "echo 'ld terminated with signal 9 [Killed]' >&2; exit 1"] {
            let mut project = Project::with_sum(1);
            let marker = project.root.with_file_name("killed");
            let once = format!("case $* in *'-o '*) mkdir {marker:?} 2>&- && {{ {kill}; }};; esac");
            replace(&mut project, "cc", &format!(r#"{once}; exec "$real" "$@""#));
            project.write("judge.toml", CLASS);
            files.iter().for_each(|(name, text)| _ = project.write(name, text));
            let verdicts = project.grade(&["--sandbox", "off"], 0).verdicts();
            assert!(verdicts.ends_with(" AC") && marker.exists(), "{verdicts}: {kill}");
        }
    }
}

#[test]
fn a_cache_path_that_reads_as_a_list_is_the_judge_s_fault() {
    if has(&["javac"]) {
        let mut project = Project::with_sum(1);
        let cache = project.root.with_file_name("a:b");
        project
            .write("solutions/sum/a.c", sum())
            .write("solutions/sum/b.java", "class Main { public static void main(String[] words) {} }")
            .write("solutions/Cargo.toml", format!("{MANIFEST}[[bin]]\nname = 'c'\npath = 'sum/c.rs'"))
            .write("solutions/sum/c.rs", "fn main() {}");
        let graded = project.set_env("GRADER_CACHE_DIR", cache.display()).grade(&[], 2);
        assert_eq!(graded.verdicts(), "a.c AC, b.java JE, c.rs JE");
        for file in ["b.java", "c.rs"] {
            assert_says(&graded.solution(file).message, &["list of paths", "GRADER_CACHE_DIR"]);
        }
    }
}

#[test]
fn a_rustc_that_is_killed_under_cargo_is_the_judge_s_fault() {
    let mut project = Project::with_sum(1);
    // rustup's own stand-in would need the user's environment.
    let sysroot = project.program("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    let rustc = format!("{}/bin/rustc", String::from_utf8(sysroot).unwrap().trim());
    let script = format!(r#"case $* in *'--crate-name sum'*) kill -KILL $$;; esac; exec {rustc:?} "$@""#);
    replace(&mut project, "rustc", &script);
    project.write("solutions/Cargo.toml", MANIFEST).write("solutions/src/bin/sum.rs", "fn main() {}");
    for flags in ["", "--cfg ours"] {
        project.write("judge.toml", format!("[defaults]\nflags.rust = '{flags}'"));
        let graded = project.grade(&["--sandbox", "off"], 2);
        assert_says(&graded.solution("sum.rs").message, &["killed from outside", "SIGKILL"]);
    }
}
