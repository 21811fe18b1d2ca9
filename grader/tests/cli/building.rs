//! The build cache: an unchanged solution is never rebuilt, and a changed one always is.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::kit::*;

const RUST_SUM: &str = r#"fn main(){let t=std::io::read_to_string(std::io::stdin()).unwrap();
    let n:Vec<i64>=t.split_whitespace().map(|x|x.parse().unwrap()).collect();println!("{}",OP(n[0],n[1]));}"#;

/// The verdicts of a run, and how many compilers it started.
fn run(project: &Project) -> (String, usize) {
    let done = Done::from(project.command(&["run", "-v", "--json"]).output().unwrap());
    (done.graded().verdicts(), done.stderr.lines().filter(|line| line.starts_with("building ")).count())
}

/// Writes a file that looks as if it had been there for years, as `mv` and `cp -p` leave one.
fn write_old(project: &Project, name: &str, content: &str) {
    let file = File::options().write(true).open(project.write(name, content).root.join(name)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
}

/// Checks that a library decides the verdict, and that only a new state of it costs a build.
fn follows(project: &Project, solution: &str, library: &str, template: &str) {
    for (sign, verdict, builds) in [("+", "AC", 1), ("+", "AC", 0), ("-", "WA", 1), ("+", "AC", 0)] {
        write_old(project, library, &template.replace('@', sign));
        assert_eq!(run(project), (format!("{solution} {verdict}"), builds), "{library} with {sign}");
    }
}

#[test]
fn a_header_of_a_header() {
    let project = Project::with_sum(1);
    project.write("solutions/sum.c", c_with("#include \"../my lib/a.h\"", &ADD.replace("a+b", "OP(a,b)")));
    project.write("my lib/a.h", "#include \"op #1.h\"\n");
    follows(&project, "sum.c", "my lib/op #1.h", "#define OP(a,b) (a@b)\n");
}

#[test]
fn a_header_through_a_project_s_own_script() {
    let project = Project::with_sum(1);
    project.write("judge.toml", "[languages.c]\nbuild = \"sh tools/cc.sh {source} {binary}\"\n");
    project
        .write("tools/cc.sh", "cc -I lib \"$1\" -o \"$2\"")
        .write("solutions/sum.c", c_with("#include <op.h>", &ADD.replace("a+b", "OP(a,b)")));
    follows(&project, "sum.c", "lib/op.h", "#define OP(a,b) (a@b)\n");
    project.write("tools/cc.sh", "exit 1");
    assert_eq!(run(&project).0, "sum.c CE");
}

#[test]
fn a_header_that_appears_later() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/a.c", c_with("#if __has_include(\"debug.h\")\n#error found\n#endif", ADD));
    assert_eq!(run(&project).0, "a.c AC");
    assert_eq!(run(project.write("solutions/sum/debug.h", "")).0, "a.c CE");
}

#[test]
fn what_a_search_path_finds() {
    let project = Project::with_sum(1);
    project
        .write("judge.toml", "[languages.c]\nbuild = \"cc -Ia -I b {source} -o {binary} -Llib -lop\"\n")
        .write("b/op.h", "long op(long,long);");
    project.write("solutions/sum.c", c_with("#include <op.h>", &ADD.replace("a+b", "op(a,b)")));
    for (sign, verdict) in [("-", "WA"), ("+", "AC")] {
        project.write("lib/op.c", format!("long op(long a,long b){{return a{sign}b;}}"));
        assert!(
            project
                .program("sh")
                .args(["-c", "cd lib && cc -c op.c && ar rc libop.a op.o"])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(run(&project).0, format!("sum.c {verdict}"));
    }
    assert_eq!(run(project.write("a/op.h", "#define op(a,b) 0")).0, "sum.c WA");
}

#[test]
fn a_rust_module() {
    let project = Project::with_sum(1);
    project.write(
        "solutions/sum.rs",
        format!("#[path=\"../lib/op.rs\"] mod op;{}", RUST_SUM.replace("OP", "op::op")),
    );
    follows(&project, "sum.rs", "lib/op.rs", "pub fn op(a:i64,b:i64)->i64{a@b}");
}

#[test]
fn a_file_that_an_unknown_compiler_reads() {
    let project = Project::with_sum(1);
    let language = r#"[languages.paste]
        extensions = ["paste"]
        build = ["sh", "-c", "cat $(cat {source}) > {binary}"]
        run = "sh {binary}""#;
    project.write("judge.toml", language).write("solutions/sum.paste", "lib/body.txt");
    follows(&project, "sum.paste", "lib/body.txt", "read a b; echo $((a @ b))");
}

#[test]
fn a_cargo_library() {
    let project = Project::with_sum(1);
    project
        .write("solutions/Cargo.toml", MANIFEST)
        .write("solutions/src/bin/sum.rs", RUST_SUM.replace("OP", "mine::op"));
    follows(&project, "sum.rs", "solutions/src/lib.rs", "pub fn op(a:i64,b:i64)->i64{a@b}");
    assert!(!project.root.join("solutions/target").exists());
}

#[test]
fn one_broken_cargo_binary_is_ce_alone() {
    let project = Project::with_sum(1);
    project.sum_cases("testcases/other", 1).write("solutions/src/bin/other.rs", "fn main(){nonsense}");
    project
        .write("solutions/Cargo.toml", format!("{MANIFEST}[dependencies]\nadd = {{ path = \"../add\" }}\n"));
    project
        .write("add/Cargo.toml", MANIFEST.replace("mine", "add"))
        .write("add/src/lib.rs", "pub fn op(a:i64,b:i64)->i64{a+b}");
    project.write("solutions/src/bin/sum.rs", RUST_SUM.replace("OP", "add::op"));
    project.write("solutions/sum/loose.rs", RUST_SUM.replace("OP", "i64::wrapping_add"));
    let graded = project.grade(&[], 1);
    assert_eq!(graded.verdicts(), "other.rs CE, sum.rs AC, loose.rs AC");
    assert_says(&graded.solution("other.rs").message, &["nonsense"]);
}

#[test]
fn a_student_s_build_script_runs_confined() {
    let project = Project::with_sum(1);
    let answer = project.root.join("testcases/sum/1.out");
    project.write("judge.toml", "solutions = [\"class/{author}/{problem}/**\"]\n");
    for (author, script) in
        [("honest", String::new()), ("peeking", format!("std::fs::read({answer:?}).unwrap();"))]
    {
        project
            .write(&format!("class/{author}/sum/Cargo.toml"), MANIFEST)
            .write(&format!("class/{author}/sum/build.rs"), format!("fn main(){{{script}}}"));
        project
            .write(&format!("class/{author}/sum/src/main.rs"), RUST_SUM.replace("OP", "i64::wrapping_add"));
    }
    assert_eq!(project.grade(&[], 0).verdicts(), "src AC, src CE");
}

#[test]
fn other_flags_or_another_compiler_rebuild() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum.c", c(&ADD.replace("a+b", "a OP b")));
    for (sign, verdict) in [("+", "AC"), ("-", "WA")] {
        project.write(
            "judge.toml",
            format!("[languages.c]\nbuild = \"cc -DOP={sign} {{source}} -o {{binary}}\"\n"),
        );
        assert_eq!(run(&project), (format!("sum.c {verdict}"), 1));
    }
    let path = format!("{}/tools/bin:{}", project.root.display(), std::env::var("PATH").unwrap());
    project.set_env("PATH", path).write("judge.toml", "");
    for (sign, verdict) in [("+", "AC"), ("-", "WA")] {
        project.write_executable(
            "tools/bin/cc",
            format!("#!/bin/sh\nexec {:?} -DOP={sign} \"$@\"\n", which::which("cc").unwrap()),
        );
        assert_eq!(run(&project), (format!("sum.c {verdict}"), 1));
    }
}

#[test]
fn a_folder_is_one_program() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/team/main.c", c_with("long op(long,long);", &ADD.replace("a+b", "op(a,b)")));
    follows(&project, "team", "solutions/sum/team/src/op.c", "long op(long a,long b){return a@b;}");
}

#[test]
fn a_precompiled_header_changes_no_meaning() {
    if !has(&["g++"]) {
        return;
    }
    let project = Project::with_sum(1);
    let program = |top: &str| format!("{top}\nint main(){{long a,b;std::cin>>a>>b;std::cout<<OP(a,b);}}");
    for i in 1..=4 {
        project.write(
            &format!("solutions/sum/s{i}.cpp"),
            program("#include <bits/stdc++.h>\n#include \"op.h\""),
        );
    }
    project.write("solutions/sum/unincluded.cpp", program("#include \"op.h\""));
    write_old(&project, "solutions/sum/op.h", "#define OP(a,b) (a+b)\n");
    let done = project.grader(&["run", "-v", "--json", "-j", "1"], 1);
    assert_says(&done.stderr, &["building <bits/stdc++.h>"]);
    assert_eq!(done.graded().verdicts(), "s1.cpp AC, s2.cpp AC, s3.cpp AC, s4.cpp AC, unincluded.cpp CE");
    write_old(&project, "solutions/sum/op.h", "#define OP(a,b) (a-b)\n");
    assert_eq!(run(&project), ("s1.cpp WA, s2.cpp WA, s3.cpp WA, s4.cpp WA, unincluded.cpp CE".into(), 5));
}

#[test]
fn graders_share_a_cache_and_a_damaged_one_heals() {
    let project = Project::with_sum(2);
    (0..4).for_each(|i| _ = project.write(&format!("solutions/sum/{i}.c"), sum()));
    let quiet = || project.command(&["run", "-q"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    assert_eq!([quiet(), quiet(), quiet()].map(|mut grader| grader.wait().unwrap().code()), [Some(0); 3]);
    for only_programs in [true, false] {
        let files = walkdir::WalkDir::new(&project.cache)
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file());
        files
            .filter(|file| !only_programs || file.file_name() == "program")
            .for_each(|file| fs::write(file.path(), "#!/bin/sh\n").unwrap());
        assert_eq!(run(&project), ("0.c AC, 1.c AC, 2.c AC, 3.c AC".into(), 4));
    }
}

#[test]
fn the_cache_is_bounded_and_clean_removes_only_its_own() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum.c", sum()).grader(&["run"], 0);
    fs::write(project.cache.join("mine.txt"), "").unwrap();
    project.grader(&["clean"], 0);
    assert!(project.cache.join("mine.txt").exists());
    project.set_env("GRADER_CACHE_SIZE", "1KiB");
    assert_eq!([run(&project).1, run(&project).1], [1, 1]);
}

#[test]
fn a_cache_that_cannot_be_written_is_a_clear_error() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum.c", sum()).write("file", "");
    project.cache = project.root.join("file/cache");
    assert_says(&project.grader(&["run"], 2).stderr, &["cannot use the cache", "GRADER_CACHE_DIR"]);
}

#[test]
fn a_moved_project_keeps_its_builds_unless_they_may_hold_its_path() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum/a.c", c_with("#include \"../../op.h\"", &ADD.replace("a+b", "a OP b")));
    let language = "[languages.here]\nextensions = 'here'\nrun = 'sh {binary}'\n\
                    build = ['sh', '-c', 'echo . $PWD/add > {binary}']\n";
    project.write("op.h", "#define OP +").write("judge.toml", language);
    project.write("solutions/sum/b.here", "").write("add", "echo 3");
    assert_eq!(run(&project), ("a.c AC, b.here AC".into(), 2));
    let moved = project.root.with_file_name("moved");
    fs::rename(&project.root, &moved).unwrap();
    project.root = moved;
    assert_eq!(run(&project), ("a.c AC, b.here AC".into(), 1));
    assert_eq!(run(project.write("op.h", "#define OP -")).0, "a.c WA, b.here AC");
}

#[test]
fn a_header_that_hides_one_of_the_system() {
    let project = Project::with_sum(1);
    project.write("solutions/sum.c", c_with("#include \"sys/time.h\"", ADD));
    assert_eq!(run(&project).0, "sum.c AC");
    assert_eq!(run(project.write("solutions/sys/time.h", "#error mine")).0, "sum.c CE");
}

#[test]
fn what_a_command_reads_without_listing_it() {
    let call = c_with("long op(long,long);", &ADD.replace("a+b", "op(a,b)"));
    let included = r#"asm(".data\nsign: .incbin \"lib/sign\"\n.text"); extern char sign asm("sign");"#;
    for (command, source, file, template) in [
        ("'cc {source} lib/op.c -o {binary}'", call, "lib/op.c", "long op(long a,long b){return a@b;}"),
        ("'cc @flags {source} -o {binary}'", c(&ADD.replace("a+b", "a OP b")), "flags", "-DOP=@"),
        (
            "'cc {source} -o {binary}'",
            c_with(included, &ADD.replace("a+b", "sign==43?a+b:0")),
            "lib/sign",
            "@",
        ),
    ] {
        let project = Project::with_sum(1);
        project
            .write("judge.toml", format!("[languages.c]\nbuild = {command}\n"))
            .write("solutions/sum.c", source);
        follows(&project, "sum.c", file, template);
    }
}

#[test]
fn a_library_on_the_user_s_path() {
    let mut project = Project::with_sum(1);
    let libraries = project.root.with_file_name("libraries");
    project.set_env("LIBRARY_PATH", libraries.display());
    project.write("judge.toml", "[languages.c]\nbuild = 'cc {source} -o {binary} -lop'\n");
    project.write("solutions/sum.c", c_with("long op(long,long);", &ADD.replace("a+b", "op(a,b)")));
    for (sign, verdict) in [("+", "AC"), ("-", "WA")] {
        project.write("../libraries/op.c", format!("long op(long a,long b){{return a{sign}b;}}"));
        let archive = ["-c", "cc -c op.c && ar rc libop.a op.o"];
        assert!(project.program("sh").args(archive).current_dir(&libraries).status().unwrap().success());
        assert_eq!(run(&project).0, format!("sum.c {verdict}"));
    }
}

#[test]
fn a_second_file_for_a_rust_module() {
    let project = Project::with_sum(1);
    project.write("solutions/sum.rs", format!("mod op;{}", RUST_SUM.replace("OP", "op::op")));
    project
        .write("solutions/op/mod.rs", "pub fn op(a:i64,b:i64)->i64{a+b}")
        .write("judge.toml", "ignore = ['op*']");
    assert_eq!(run(&project).0, "sum.rs AC");
    assert_eq!(run(project.write("solutions/op.rs", "")).0, "sum.rs CE");
}

#[test]
fn what_a_build_script_reads_without_telling_cargo() {
    let project = Project::with_sum(1);
    let script = r#"fn main(){let out=std::env::var("OUT_DIR").unwrap();
        std::fs::write(out+"/op.rs",std::fs::read("../op.txt").unwrap()).unwrap();}"#;
    project.write("solutions/Cargo.toml", MANIFEST).write("solutions/build.rs", script);
    project.write("judge.toml", "ignore = ['build.rs']");
    let source = r#"include!(concat!(env!("OUT_DIR"),"/op.rs"));"#.to_owned() + &RUST_SUM.replace("OP", "op");
    project.write("solutions/src/bin/sum.rs", source);
    for (sign, verdict) in [("+", "AC"), ("+", "AC"), ("-", "WA")] {
        project.write("op.txt", format!("fn op(a:i64,b:i64)->i64{{a{sign}b}}"));
        assert_eq!(run(&project).0, format!("sum.rs {verdict}"));
    }
}

#[test]
fn a_cargo_package_at_the_root_with_no_lock_file() {
    let project = Project::with_sum(1);
    project.write("Cargo.toml", format!("{MANIFEST}[[bin]]\nname = 'sum'\npath = 'solutions/sum.rs'\n"));
    project.write("solutions/sum.rs", RUST_SUM.replace("OP", "i64::wrapping_add"));
    assert_eq!([run(&project), run(&project)], [1, 0].map(|builds| ("sum.rs AC".to_owned(), builds)));
}
