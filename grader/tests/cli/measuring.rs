//! Time and memory are the solution's own.

use crate::kit::*;

fn graded(solutions: &[(&str, String)], args: &[&str], code: i32) -> Graded {
    let project = Project::with_sum(1);
    solutions.iter().for_each(|(name, source)| _ = project.write(&format!("solutions/sum/{name}.c"), source));
    project.grade(args, code)
}

#[test]
fn memory_is_what_the_solution_touched() {
    let forked =
        format!("fill(50);for(int i=0;i<4;i++)if(!fork()){{usleep(300000);_exit(0);}}while(wait(0)>0);{ADD}");
    let split =
        format!("for(int i=0;i<4;i++)if(!fork()){{fill(50);sleep(5);_exit(0);}}while(wait(0)>0);{ADD}");
    let solutions = [
        ("shared", c(&forked)),
        ("sixty", c(&format!("fill(60);{ADD}"))),
        ("split", c(&split)),
        ("tiny", sum()),
        ("untouched", c_with("volatile char big[1<<30];", &format!("big[5]=1;{ADD}"))),
    ];
    let graded = graded(&solutions, &["--memory-limit", "128", "--time-limit", "10s"], 1);
    assert_eq!(graded.verdicts(), "shared.c AC, sixty.c AC, split.c MLE, tiny.c AC, untouched.c AC");
    let mib = |name| graded.case(name).memory_kib / 1024;
    assert!(
        (59..64).contains(&mib("sixty.c")) && (49..56).contains(&mib("shared.c")),
        "{} {}",
        mib("sixty.c"),
        mib("shared.c")
    );
    // No program reads less than its worker has, and an unoptimised worker is large.
    assert!(mib("tiny.c") < if cfg!(debug_assertions) { 20 } else { 3 }, "{}", mib("tiny.c"));
}

#[test]
fn recursion_may_use_all_the_memory_and_no_more() {
    let dive = "long dive(long n){volatile char pad[1000];pad[0]=1;return n?dive(n-1)+pad[0]:0;}";
    let solutions =
        [("deep", c_with(dive, &format!("dive(110000);{ADD}"))), ("endless", c_with(dive, "dive(-1);"))];
    assert_eq!(
        graded(&solutions, &["--memory-limit", "128", "--time-limit", "10s"], 1).verdicts(),
        "deep.c AC, endless.c MLE"
    );
}

#[test]
fn the_time_of_threads_children_and_orphans_counts() {
    let wait_for_pipe = "int p[2];pipe(p);char x;";
    let solutions = [
        ("child", c(&format!("if(!fork()){{spin(1);_exit(0);}}wait(0);{ADD}"))),
        (
            "ignored",
            c(&format!(
                "signal(SIGCHLD,SIG_IGN);for(int i=0;i<5;i++){{if(!fork()){{spin(.2);_exit(0);}}wait(0);}}{ADD}"
            )),
        ),
        (
            "orphan",
            c(&format!(
                "{wait_for_pipe}if(!fork()){{if(!fork())spin(1);_exit(0);}}close(p[1]);read(p[0],&x,1);{ADD}"
            )),
        ),
        (
            "thread",
            c_with(
                "void*work(void*x){spin(1);return x;}",
                &format!("pthread_t t;pthread_create(&t,0,work,0);pthread_join(t,0);{ADD}"),
            ),
        ),
    ];
    assert_eq!(
        graded(&solutions, &["--time-limit", "500ms"], 1).verdicts(),
        "child.c TLE, ignored.c TLE, orphan.c TLE, thread.c TLE"
    );
}

#[test]
fn brief_children_count_when_no_one_waits_for_them() {
    if !is_confined() {
        return;
    }
    let children = format!("for(int i=0;i<200;i++){{if(!fork()){{spin(.002);_exit(0);}}wait(0);}}{ADD}");
    let no_wait = "sigaction(SIGCHLD,&(struct sigaction){.sa_flags=SA_NOCLDWAIT},0);";
    let solutions = [
        ("ignored", c(&format!("signal(SIGCHLD,SIG_IGN);{children}"))),
        ("unwaited", c(&format!("{no_wait}{children}"))),
        ("waited", c(&children)),
    ];
    let graded = graded(&solutions, &["--time-limit", "20s"], 0);
    let waited = graded.case("waited.c").cpu_ms;
    for name in ["ignored.c", "unwaited.c"] {
        let cpu = graded.case(name).cpu_ms;
        assert!((400.0..1.6 * waited).contains(&cpu), "{name}: {cpu} against {waited}");
    }
}

#[test]
fn cpu_time_is_measured_and_waiting_is_not() {
    let graded =
        graded(&[("both", c(&format!("spin(.2);usleep(400000);{ADD}")))], &["--time-limit", "500ms"], 0);
    let case = graded.case("both.c");
    assert!((200.0..300.0).contains(&case.cpu_ms) && case.wall_ms >= 600.0, "{case:?}");
}

#[test]
fn an_accepted_run_near_the_limit_is_pointed_out() {
    let graded =
        graded(&[("near", c(&format!("spin(.82);{ADD}"))), ("quick", sum())], &["--time-limit", "1s"], 0);
    assert_says(&graded.case("near.c").hints.join(""), &["% of the time limit"]);
    assert!(graded.case("quick.c").hints.is_empty());
}

#[test]
fn load_changes_no_verdict() {
    let project = Project::with_sum(10);
    project.write("solutions/sum/fits.c", c(&format!("spin(.14);{ADD}")));
    project.write("solutions/sum/slow.c", c(&format!("spin(.26);{ADD}")));
    let graded = project.grade(&["--time-limit", "200ms", "-j", "16"], 1);
    assert_eq!(graded.verdicts(), "fits.c AC, slow.c TLE");
    assert_eq!(graded.cases("slow.c").matches("TLE").count(), 10);
}

#[test]
fn a_close_call_is_run_again_alone() {
    let graded = graded(&[("close", c(&format!("spin(.45);{ADD}")))], &["--time-limit", "400ms"], 1);
    assert!(graded.case("close.c").rerun_alone);
    assert_says(&graded.case("close.c").message, &["confirmed by a run alone"]);
}

#[test]
fn a_run_that_goes_well_past_the_limit_needs_no_second_one() {
    let mut project = Project::with_sum(1);
    project.set_env("GRADER_LOG", "debug").write("solutions/sum.c", c("spin(20);"));
    let done = project.grader(&["run", "--json", "--time-limit", "200ms"], 1);
    let graded = done.graded();
    let case = graded.case("sum.c");
    // Other tests may have kept it waiting for a core, which is a reason of its own.
    assert_eq!(case.rerun_alone, done.stderr.contains("was_starved=true"));
    assert!(case.rerun_alone || case.cpu_ms >= 250.0);
}

#[test]
fn what_a_program_does_past_its_time_limit_does_not_count() {
    let programs = [
        ("grows", c("spin(1.1);fill(300);")),
        ("crashes", c("spin(1.1);abort();")),
        ("floods", c("spin(1.1);for(int i=0;i<999999;i++)puts(\"flood\");")),
    ];
    let graded =
        graded(&programs, &["--time-limit", "1s", "--memory-limit", "16MiB", "--output-limit", "1MiB"], 1);
    assert_eq!(graded.verdicts(), "crashes.c TLE, floods.c TLE, grows.c TLE");
}

#[test]
fn an_interactor_judges_only_what_came_within_the_time_limit() {
    let project = Project::with_sum(1);
    project
        .write("testcases/sum/problem.toml", "interactor = 'talk.c'\ntime_limit = '600ms'")
        .write("testcases/sum/talk.c", c(r#"int x;spin(.9);return scanf("%d",&x)!=1||x!=3;"#))
        .write("solutions/sum/early.c", c(r#"puts("0");fflush(stdout);spin(.7);"#))
        .write("solutions/sum/late.c", c(r#"spin(.7);puts("0");fflush(stdout);spin(5);"#));
    assert_eq!(project.grade(&[], 1).verdicts(), "early.c WA, late.c TLE");
}

#[test]
fn the_grader_stays_small_on_a_large_wrong_output() {
    let project = Project::new();
    project
        .write("testcases/p/1.in", "")
        .write("testcases/p/1.out", "1\n")
        .write("testcases/p/problem.toml", "output_limit = 300\ntime_limit = 30");
    project.write(
        "solutions/p.c",
        c("static char b[1<<20];memset(b,'x',sizeof b);for(int i=0;i<100;i++)fwrite(b,1,sizeof b,stdout);"),
    );
    project.grader(&["run", "-q"], 1);
    let peak = r#"if(!fork()){freopen("/dev/null","w",stdout);execv(argv[1],argv+1);}struct rusage u;int s;wait4(-1,&s,0,&u);printf("%d %ld",WEXITSTATUS(s),u.ru_maxrss);"#;
    let done = Done::from(
        project
            .program(project.tool("peak", &c_with("#include <sys/resource.h>", peak)))
            .args([GRADER, "run"])
            .output()
            .unwrap(),
    );
    let (code, kib) = done.stdout.split_once(' ').unwrap();
    assert!(code == "1" && kib.parse::<u64>().unwrap() < 64 << 10, "{}", done.stdout);
}
