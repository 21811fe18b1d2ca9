//! Cases with arguments, an exit code, standard error and files, and the lenient comparisons.

use crate::kit::*;

/// Counts the bytes of a file into another, and empties the first.
const COUNT: &str = r#"
    if(argc!=3){fputs("usage: count FILE REPORT\n",stderr);return 2;}
    FILE*f=fopen(argv[1],"r");int n=0;while(getc(f)!=EOF)n++;
    if(!fopen(argv[1],"w"))return 7;
    fprintf(fopen(argv[2],"w"),"%d\n",n);puts("done");"#;

fn counters() -> Project {
    let project = Project::new();
    for (name, from, to) in [
        ("right", "", ""),
        ("code", "return 2", "return 0"),
        ("crash", "return 2", "abort()"),
        ("usage", "usage", "Usage"),
        ("file", "\",n)", "\",n+1)"),
        ("lazy", "fopen(argv[2],\"w\")", "fopen(\"other\",\"w\")"),
    ] {
        project.write(&format!("solutions/count/{name}.c"), c(&COUNT.replacen(from, to, 1)));
    }
    project
}

#[track_caller]
fn assert_counters(project: &Project, places: [&str; 3]) {
    let before = project.snapshot();
    let graded = project.grade(&[], 1);
    let cases =
        ["right", "code", "crash", "usage", "file", "lazy"].map(|name| graded.cases(&format!("{name}.c")));
    let [right, first, second] = ["none AC, two AC", "none WA, two AC", "none AC, two WA"];
    assert_eq!(cases, [right, first, "none RE, two AC", first, second, second]);
    assert_says(&graded.case("code.c").message, &["exited with code 0; expected 2", places[0]]);
    assert_says(&graded.case("usage.c").message, &["in standard error, line 1", places[1]]);
    let failure = &graded.solution("file.c").cases[1];
    assert_says(&failure.message, &["in the file n.txt", "expected \"4\", got \"5\"", places[2]]);
    let evidence = failure.evidence.as_ref().unwrap();
    assert_eq!(evidence.args, ["my words.txt", "n.txt"]);
    assert_eq!((&*evidence.files[0].name, &*evidence.files[0].content.text), ("my words.txt", "a b"));
    assert_says(&graded.solution("lazy.c").cases[1].message, &["did not write the file n.txt", places[2]]);
    let shown = project.grader(&["run", "--solution", "file.c"], 1).stdout;
    assert_says(&shown, &["arguments\n", "│ 'my words.txt' n.txt", "given file my words.txt", "--case two"]);
    assert_eq!(project.snapshot(), before);
}

fn write_counter_cases(project: &Project, folder: &str) {
    for (name, text) in [
        ("none.args", "\r\n"),
        ("none.out", ""),
        ("none.EXIT", "\u{FEFF}2\r\n"),
        ("none.stderr", "usage: count FILE REPORT\r\n"),
        ("two.args", "'my words.txt' n.txt\r\n"),
        ("two.out", "done\n"),
        ("two.files/my words.txt", "a b\n"),
        ("two.files/more/9.in", "no case\n"),
        ("two.written/n.txt", "4\n"),
        ("two.written/.DS_Store", ""),
    ] {
        project.write(&format!("{folder}/{name}"), text);
    }
}

#[test]
fn files_beside_the_answer_state_a_case() {
    let project = counters();
    write_counter_cases(&project, "testcases/count");
    assert_counters(&project, ["count/none.EXIT", "count/none.stderr", "count/two.written/n.txt"]);
}

#[test]
fn add_copies_the_whole_of_a_case() {
    let project = counters();
    write_counter_cases(&project, "old");
    project.grader(&["add", "count", "--from", "old"], 0);
    project.grader(&["add", "count", "--from", "old"], 0);
    assert_counters(&project, ["none.EXIT", "none.stderr", "two.written/n.txt"]);
}

#[test]
fn the_settings_state_a_case_with_no_folder() {
    let project = counters();
    let settings = r#"[problems.count.cases.none]
        output = ""
        exit = 2
        stderr = "usage: count FILE REPORT"
        [problems.count.cases.two]
        args = ["my words.txt", "n.txt"]
        output = "done"
        files = { "my words.txt" = "a b\n" }
        written = { "n.txt" = "4" }"#;
    project.write("judge.toml", settings);
    assert_counters(&project, ["judge.toml:1", "judge.toml:1", "judge.toml:5"]);
}

#[test]
fn the_settings_complete_a_case_in_files_and_nothing_is_expanded() {
    let project = Project::new();
    project.write("solutions/echo.c", c("for(int i=1;i<argc;i++)puts(argv[i]);"));
    project.write("testcases/echo/problem.toml", "[cases.1]\nargs = \"'$HOME' * ;\"");
    project.write("testcases/echo/1.out", "$HOME\n*\n;\n");
    project
        .write("testcases/echo/in/2.txt", "")
        .write("testcases/echo/out/2.txt", "x\n")
        .write("testcases/echo/2.args", "x");
    assert_eq!(project.grade(&["--reuse"], 0).cases("echo.c"), "1 AC, 2 AC");
    project.write("testcases/echo/2.args", "y");
    assert_eq!(project.grade(&["--reuse"], 1).cases("echo.c"), "1 AC, 2 WA");
}

#[test]
fn an_edited_expectation_is_never_reused() {
    let project = counters();
    write_counter_cases(&project, "testcases/count");
    let again = |code| project.grade(&["--reuse", "--solution", "right.c"], code).cases("right.c");
    assert_eq!(again(0), "none AC, two AC");
    project.write("testcases/count/none.stderr", "other\n").write("testcases/count/two.written/n.txt", "5\n");
    assert_eq!(again(1), "none WA, two WA");
}

#[test]
fn a_part_that_cannot_be_used_is_named() {
    for (name, text, cause) in [
        ("1.exit", "one", "1.exit must hold one number"),
        ("1.exit", "256", "1.exit must hold one number"),
        ("1.args", "'a", "1.args has an unclosed quote"),
        ("1.written", "3", "1.written must be a folder"),
        ("01.stderr", "", "no case goes with: testcases/sum/01.stderr"),
        ("2.args", "x", "the case 2 has no answer"),
        ("problem.toml", "[cases.1]\nexit = -1", "from 0 to 255"),
        ("problem.toml", "[cases.1]\nstdrr = ''", "did you mean `stderr`"),
        ("problem.toml", "[cases.1]\ntime_limit = 1", "move it up"),
        ("problem.toml", "[cases.1]\nfiles = { '../x' = '' }", "within the working folder"),
        ("problem.toml", "compare = 'contains'\ntolerance = 1e-3", "remove it or `compare`"),
    ] {
        let project = Project::with_sum(1);
        project.write("solutions/sum.c", sum()).write(&format!("testcases/sum/{name}"), text);
        assert_says(&project.grader(&["run", "--json"], 2).stdout, &[cause]);
    }
    let project = Project::with_sum(1);
    project.write("solutions/sum.c", sum()).write("testcases/sum/1.rc", "3");
    assert_says(&project.grader(&["run"], 0).stderr, &["1.rc", "NAME.exit"]);
}

#[test]
fn all_of_a_long_standard_error_counts() {
    let project = Project::with_sum(1);
    project.write("testcases/sum/1.stderr", "line\n".repeat(50_000));
    for (name, odd) in [("right", -1), ("middle", 25_000)] {
        let body = format!("for(int i=0;i<50000;i++)fputs(i=={odd}?\"lime\\n\":\"line\\n\",stderr);{ADD}");
        project.write(&format!("solutions/sum/{name}.c"), c(&body));
    }
    assert_eq!(project.grade(&[], 1).verdicts(), "middle.c WA, right.c AC");
}

#[test]
fn a_link_is_no_written_file() {
    let project = Project::with_sum(1);
    project.write("testcases/sum/1.written/out/a.txt", "x\n");
    let folder = project.root.join("testcases/sum/1.written/out");
    project.write("solutions/sum/folder.c", c(&format!("symlink({folder:?},\"out\");{ADD}")));
    let file = folder.join("a.txt");
    project.write(
        "solutions/sum/file.c",
        c(&format!("mkdir(\"out\",0777);symlink({file:?},\"out/a.txt\");{ADD}")),
    );
    project.write(
        "solutions/sum/right.c",
        c(&format!("mkdir(\"out\",0777);fputs(\"x\",fopen(\"out/a.txt\",\"w\"));{ADD}")),
    );
    assert_eq!(project.grade(&[], 1).verdicts(), "file.c WA, folder.c WA, right.c AC");
}

#[test]
fn answers_in_the_settings_are_kept_from_solutions() {
    if !is_confined() {
        return;
    }
    let project = Project::new();
    project.write("judge.toml", "[problems.peek.cases.1]\noutput = 'closed'");
    let settings = project.root.join("judge.toml");
    project.write("solutions/peek.c", c(&format!("puts(fopen({settings:?},\"r\")?\"open\":\"closed\");")));
    project.grade(&[], 0);
}

#[test]
fn a_reference_answers_a_case_that_has_only_arguments() {
    let project = counters();
    project.write("testcases/count/problem.toml", "reference = '../../solutions/count/right.c'");
    project.write("testcases/count/none.args", "").write("testcases/count/none.exit", "2");
    project.grader(&["generate"], 0);
    assert_eq!(project.read("testcases/count/none.out"), "");
    project.grade(&["--solution", "right.c"], 0);
}

#[test]
fn a_lenient_comparison_judges_every_output() {
    for (settings, options, answer, output, verdict) in [
        ("compare = 'contains'", "-q", "sum is 5\r\n", "Enter n: The sum is 5.", "AC"),
        ("compare = 'contains'", "-q", "5", "The sum is 15", "WA"),
        ("compare = 'contains'", "-q", "\n", "\n", "JE"),
        ("compare = 'numbers'", "-q", "2.5", "Mean: 2.5001", "WA"),
        ("compare = 'numbers'", "--tolerance=1e-3", "2.5", "Mean: 2.5001", "AC"),
        ("compare = 'numbers'\ntolerance = 1e-3", "-q", "2.5", "Mean: 2.5001", "AC"),
        ("", "--compare=numbers", "no", "no", "JE"),
        ("compare = 'regex'", "-q", "\u{FEFF}a+b\r\n", "aab", "AC"),
        ("compare = 'regex'", "-q", "a+b", "a+b", "WA"),
        ("compare = 'contains'\n[cases.1]\nstderr = 'oops'", "-q", "", "", "AC"),
        ("compare = 'contains'\n[cases.1]\nstderr = 'oops'", "-q", "", "text", "WA"),
    ] {
        let project = Project::new();
        project.write("testcases/p/problem.toml", settings).write("testcases/p/1.in", output);
        project
            .write("testcases/p/1.out", answer)
            .write("solutions/p.c", cat().replace("static", "fputs(\"p: oops!\",stderr);static"));
        let code = ["AC", "WA", "JE"].iter().position(|known| *known == verdict).unwrap();
        assert_eq!(project.grade(&[options], code as i32).cases("p.c"), format!("1 {verdict}"), "{settings}");
    }
}

#[test]
fn a_large_input_that_was_clean_is_looked_at_again_once_it_is_saved() {
    let project = Project::new();
    let count_returns = c("int n=0;for(int x;(x=getchar())!=EOF;)n+=x==13;printf(\"%d\",n);");
    project.write("solutions/p.c", count_returns).write("testcases/p/1.out", "0");
    for line in ["abc\n", "ab\r\n"] {
        project.write("testcases/p/1.in", line.repeat(2 << 20));
        std::thread::sleep(std::time::Duration::from_millis(150));
        (0..2).for_each(|_| _ = project.grade(&[], 0));
    }
}
