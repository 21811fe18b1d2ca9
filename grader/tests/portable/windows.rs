//! Windows' own habits and limits.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;

use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::kit::{Done, GRADER, Project, assert_says};
use crate::programs::{SUM_PY, sum};

#[test]
fn it_says_that_nothing_is_confined_and_refuses_a_class() {
    let class = Project::copy_of("docs/examples/class");
    assert_says(&class.grader(&["run"], 2).stderr, &["Windows gets limits only", "WSL"]);
    let doctor = class.grader(&["doctor"], 0);
    assert_says(&(doctor.stdout + &doctor.stderr), &["job objects", "Windows gets limits only"]);
    let project = Project::with_sum(1);
    let report = project.write("solutions/sum/a.py", SUM_PY).grade(&[], 0).0;
    assert!(!report.sandbox.files && report.warnings[0].contains("limits only"));
}

#[test]
fn what_needs_unix_says_so() {
    for (name, source) in [("a.sh", "echo 3"), ("a", "#!/usr/bin/env perl\nprint 3")] {
        let project = Project::with_sum(1);
        let graded = project.write(&format!("solutions/sum/{name}"), source).grade(&[], 2);
        assert_eq!(graded.verdicts(), format!("{name} JE"));
        assert_says(&graded.solution(name).message, &["Unix shell", "WSL"]);
        assert_says(&project.grader(&["run", "--slurm", "2"], 2).stderr, &["does not work on Windows"]);
    }
}

#[test]
fn a_stand_in_for_python_is_passed_over() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum/a.py", SUM_PY).write("stand-in.c", "int main(void) { return 9009; }");
    let store = project.root.with_file_name("WindowsApps");
    std::fs::create_dir(&store).unwrap();
    project.grader(&["exec", "stand-in.c", "--keep", store.join("python3.exe").to_str().unwrap()], 1);
    let path = std::env::var("PATH").unwrap();
    project.set_env("PATH", format!("{};{path}", store.display())).grade(&[], 0);
    let graded = project.set_env("PATH", store.display()).grade(&[], 2);
    assert_says(&graded.solution("a.py").message, &["only stands in for it", "python.org"]);
}

#[test]
fn an_executable_beside_its_source_is_no_second_solution() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/a.c", sum());
    project.grader(&["exec", "solutions/sum/a.c", "--case", "1", "--keep", "solutions/sum/a.exe"], 0);
    assert_eq!(project.grade(&[], 0).verdicts(), "a.c AC");
    std::fs::remove_file(project.root.join("solutions/sum/a.c")).unwrap();
    assert_eq!(project.grade(&[], 0).verdicts(), "a.exe AC");
}

#[test]
fn reserved_names_are_refused() {
    for name in ["aux", "a/CON.x", "a:b", "C:b", "why?"] {
        assert_says(&Project::with_sum(1).grader(&["add", name], 2).stderr, &["Windows"]);
    }
}

#[test]
fn a_report_that_is_open_elsewhere_is_named_and_stays() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/a.py", SUM_PY).grader(&["run", "--report-dir", "out"], 0);
    let before = project.read("out/scores.csv");
    let _open = File::options().read(true).share_mode(1).open(project.root.join("out/scores.csv")).unwrap();
    let done = project.write("solutions/sum/a.py", "print(0)").grader(&["run", "--report-dir", "out"], 2);
    assert_says(&done.stderr, &["scores.csv", "open in another program"]);
    assert_eq!(project.read("out/scores.csv"), before);
}

#[test]
fn paths_may_be_typed_with_backslashes_and_commands_are_for_powershell() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/it's.py", "print(0)").write("solutions/sum/b.py", SUM_PY);
    let done = project.grader(&["run", "--solution", r".\solutions\sum\it's.py"], 1);
    assert_says(&done.stdout, &["'solutions/sum/it''s.py'"]);
    assert_eq!(project.grade(&[r".\solutions\sum\b.py"], 0).verdicts(), "b.py AC");
}

#[test]
fn too_many_processes_are_stopped() {
    let project = Project::with_sum(1);
    // Just one too many, so that none is starting when they are ended.
    let source = "#include <windows.h>\n#include <process.h>\nint main(int count, char **words) {\n\
                  for (int i = 0; count == 1 && i < 64; i++) _spawnl(_P_NOWAIT, words[0], \"a\", \"b\", NULL);\n\
                  Sleep(60000); }";
    let graded = project
        .write("solutions/sum/a.c", source)
        .grade(&["--time-limit", "60s", "--memory-limit", "8GiB"], 1);
    assert_says(&graded.case("a.c").message, &["more than 64 processes"]);
}

/// Starts the command in its arguments, and presses Ctrl-C once there is a file called `started`.
const PRESSER: &str = r#"#include <windows.h>
#include <io.h>
#include <process.h>
BOOL WINAPI stay(DWORD event) { return TRUE; }
int main(int count, char **words) {
    int code = 0;
    if (count == 1) return 0;
    SetConsoleCtrlHandler(NULL, FALSE);
    SetConsoleCtrlHandler(stay, TRUE);
    intptr_t child = _spawnv(_P_NOWAIT, words[1], (void *) (words + 1));
    for (int i = 0; i < 600 && _access("started", 0); i++) Sleep(100);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    _cwait(&code, child, 0);
    return code;
}"#;

#[test]
fn ctrl_c_stops_the_run() {
    let project = Project::with_sum(1);
    let started = project.root.join("started");
    project
        .write("solutions/sum/a.py", format!("import time\nopen({started:?}, 'w').close()\ntime.sleep(60)"));
    project.write("presser.c", PRESSER).grader(&["exec", "presser.c", "--keep", "presser.exe"], 0);
    let mut command = project.program(project.root.join("presser.exe"));
    command.arg(std::path::absolute(GRADER).unwrap()).args(["run", "--json", "--time-limit", "60s"]);
    // It gets a console of its own, so that the key reaches nothing else.
    let done = Done::from(command.creation_flags(CREATE_NO_WINDOW).output().unwrap()).expecting(130);
    assert!(!done.graded().0.complete);
}

#[test]
fn a_compiler_that_lacks_a_dll_is_no_fault_of_the_source() {
    let mut project = Project::with_sum(1);
    project.write("solutions/sum/a.c", sum()).write("gcc.c", "int main(void) { return 0xC0000135; }");
    let tools = project.root.with_file_name("tools");
    std::fs::create_dir(&tools).unwrap();
    project.grader(&["exec", "gcc.c", "--keep", tools.join("gcc.exe").to_str().unwrap()], 1);
    let graded = project.set_env("PATH", tools.display()).grade(&[], 2);
    assert_eq!(graded.verdicts(), "a.c JE");
    assert_says(&graded.solution("a.c").message, &["gcc.exe cannot build", "a missing DLL"]);
}
