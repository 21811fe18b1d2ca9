//! The README, the pages under docs/ and `--help` say only what works.

use std::fs;
use std::path::{Path, PathBuf};

use crate::kit::*;

/// Commands with these wait for a person or a cluster. Only their options are checked.
const NOT_RUN: [&str; 4] = ["--open", "--watch", "--listen", "--slurm"];

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md", "CONTRIBUTING.md"].map(|name| repository().join(name)))
        .collect()
}

/// The lines of a page's code blocks that call the grader.
fn commands(page: &str) -> Vec<&str> {
    let mut fence = None;
    let code = page.lines().filter(|line| {
        fence = fence.xor(line.strip_prefix("```"));
        fence.map_or(line.starts_with("    "), |kind| kind != "powershell")
    });
    let lines = code.map(|line| line.trim_start().trim_start_matches("$ "));
    lines.filter(|line| line.starts_with("grader ") || line.contains(" | grader ")).collect()
}

fn copy(from: &Path, to: &Path) {
    for file in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let copy: PathBuf = to.join(file.path().strip_prefix(from).unwrap()).components().collect();
        fs::create_dir_all(copy.parent().unwrap()).and_then(|()| fs::copy(file.path(), copy)).unwrap();
    }
}

/// This repository's suite, and the files of the reader's own that the pages speak of.
fn lay_out(project: &Project) {
    fs::remove_dir_all(&project.root).unwrap();
    for name in ["judge.toml", "solutions", "testcases", "docs/examples"] {
        copy(&repository().join(name), &project.root.join(name));
    }
    // The crate's own tests need a dependency that would have to be fetched.
    let manifest = project.read("solutions/Cargo.toml").replace("[dev-dependencies]", "[package.metadata]");
    project.write("solutions/Cargo.toml", manifest);
    project
        .write("contest/wifi/problem.yaml", "name: Wifi\n")
        .write("contest/wifi/submissions/accepted/a.c", sum());
    project.write("contest/wifi/data/secret/1.in", "1 2\n").write("contest/wifi/data/secret/1.ans", "3\n");
    project.write("contest/judge.toml", "");
    project.sum_cases("old-tests", 2).write("a.txt", "1 2\n").write("a.ans", "3\n");
    project.write("fast.cpp", "#include <cstdio>\nint main() { std::puts(\"0\"); }");
    project
        .write("slow.py", "print(sum(map(int, open(0).read().split())))")
        .write("gen.py", "print(1, 2, 3)");
    project
        .sum_cases("abc100/a/test", 2)
        .write("abc100/a/main.c", sum())
        .write("any.py", "raise SystemExit(1)");
    project.write("abc100/judge.toml", "");
    project.write("task/task.yaml", "infile: ''\noutfile: ''\n").write("task/gen/GEN", "1 2\n");
    project.write("task/gen/generator.sh", "echo $1 $2").write("task/sol/solution.c", sum());
    project.write("polygon-package/tests/1", "1 2\r\n").write("polygon-package/sum.c", sum()).write(
        "polygon-package/problem.xml",
        r#"<problem><judging><testset><test-count>1</test-count><input-path-pattern>tests/%d</input-path-pattern>
        </testset></judging><assets><solutions><solution tag="main"><source path="sum.c"/></solution></solutions>
        </assets></problem>"#,
    );
    project.write("big.in", "8 9\n").write("big.out", "17\n");
    assert!(
        project
            .program("python3")
            .args(["-m", "zipfile", "-c", "tests.zip", "big.in", "big.out"])
            .status()
            .unwrap()
            .success()
    );
    project.write("download/one_1001_5001_ivana.c", c("")).write("grades.csv", "ID,Lab 1\n1001,\n");
    let pack = ["-m", "zipfile", "-c", "submissions.zip", "download"];
    assert!(project.program("python3").args(pack).status().unwrap().success());
    project.write(
        "main/report.json",
        fs::read(repository().join("grader/tests/fixtures/format-1/report.json")).unwrap(),
    );
}

#[test]
fn every_command_in_the_manual_runs() {
    if !has(&["python3", "g++"]) {
        return;
    }
    let mut project = Project::new();
    let path =
        format!("{}:{}", Path::new(GRADER).parent().unwrap().display(), std::env::var("PATH").unwrap());
    project.set_env("PATH", path);
    let (mut count, mut failures) = (0, String::new());
    for page in pages() {
        lay_out(&project);
        for command in commands(&fs::read_to_string(&page).unwrap()) {
            // A page may show two pipelines, of which a project has one.
            let _ = fs::remove_dir_all(project.root.join(".github"));
            if command.contains("--failed") {
                project
                    .write("solutions/ivana/silent.c", c(""))
                    .grader(&["run", "--solution", "silent.c"], 1);
            }
            let is_run = !NOT_RUN.iter().any(|option| command.contains(option));
            let script = if is_run {
                command.to_owned()
            } else {
                format!("{} --help", command.split(" #").next().unwrap().split(" -- ").next().unwrap())
            };
            let done = Done::from(project.program("sh").args(["-c", &script]).output().unwrap());
            if done.code != 0 && done.code != 1 {
                failures +=
                    &format!("{}: {command}\n{:.300}{:.600}\n", page.display(), done.stdout, done.stderr);
            }
            count += 1;
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(count > 20, "only {count} commands were found");
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    let headings =
        text.lines().filter_map(|line| Some(line.strip_prefix('#')?.trim_start_matches('#').trim()));
    let anchors = headings.map(|heading| heading.to_lowercase().replace(' ', "-"));
    anchors
        .map(|own| own.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""))
        .any(|own| own == anchor)
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let guides = fs::read_dir(repository().join("docs/guides")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages().into_iter().chain(guides).chain([repository().join("CHANGELOG.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (name, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            assert!(
                file.exists() && (anchor.is_empty() || has_heading(&file, anchor)),
                "{}: {target}",
                page.display()
            );
        }
    }
}

#[test]
fn every_help_has_an_example_whose_options_exist() {
    let project = Project::new();
    let top = project.grader(&["--help"], 0).stdout;
    let listed = top.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(names.len() > 10, "{top}");
    for name in names.into_iter().filter(|name| *name != "help") {
        let help = project.grader(&[name, "--help"], 0).stdout;
        let examples = help.split("Examples:").nth(1).unwrap_or_else(|| panic!("{name} has no example"));
        assert_says(examples, &[&format!("grader {name}")]);
        for line in examples.lines().filter_map(|line| line.split_once(&format!("grader {name} "))) {
            let options = line
                .1
                .split(' ')
                .take_while(|word| !["--", "|"].contains(word))
                .filter(|word| word.starts_with("--"));
            options.for_each(|option| {
                assert_says(help.split("Examples:").next().unwrap(), &[option.split('=').next().unwrap()])
            });
        }
    }
}

#[test]
fn completions_and_man_pages_know_the_options() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&project.grader(&["completions", shell], 0).stdout, &["fail-fast", "stress"]);
    }
    assert_says(&project.grader(&["man"], 0).stdout, &[".TH grader 1"]);
    project.grader(&["man", "pages"], 0);
    assert_says(&project.read("pages/grader-run.1"), &["fail\\-fast"]);
}
