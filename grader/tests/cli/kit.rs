//! A scratch project, the real binary, and small programs to grade.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use grader::{CaseResult, Report, SolutionResult, Verdict};
use tempfile::TempDir;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

/// A Cargo package with nothing but its name.
pub const MANIFEST: &str = "[package]\nname = \"mine\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

/// C statements that read two numbers and print their sum.
pub const ADD: &str = r#"long a,b;if(scanf("%ld %ld",&a,&b)!=2)return 9;printf("%ld\n",a+b);fflush(stdout);"#;

/// The same as a shell script, which needs no compiler.
pub const SUM_SH: &str = "read a b; echo $((a + b))\n";

/// A C program. `spin(s)` burns CPU time until `s` seconds are used; `fill(n)` touches `n` MiB.
pub fn c(body: &str) -> String {
    c_with("", body)
}

/// The same, with declarations before `main(argc, argv)`.
pub fn c_with(top: &str, body: &str) -> String {
    let headers =
        "stdio stdlib string unistd signal fcntl errno time pthread sys/stat sys/wait sys/mman sys/socket";
    let includes: String = headers.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    format!(
        "#define _GNU_SOURCE\n{includes}\
         void spin(double s){{while((double)clock()/CLOCKS_PER_SEC<s)for(volatile int i=0;i<99999;i++);}}\n\
         void fill(long n){{volatile char*p=malloc(n<<20);for(long i=0;i<n<<20;i+=4096)p[i]=1;}}\n\
         {top}\nint main(int argc,char**argv){{\n{body}\nreturn 0;}}\n"
    )
}

pub fn sum() -> String {
    c(ADD)
}

/// Prints the difference in place of the sum.
pub fn wrong() -> String {
    c(&ADD.replace("a+b", "a-b"))
}

pub fn cat() -> String {
    c("static char b[65536];long n;while((n=read(0,b,sizeof b))>0)fwrite(b,1,n,stdout);")
}

/// Whether these programs are installed. A test that lacks one says so and returns; in CI it fails.
pub fn has(programs: &[&str]) -> bool {
    let missing: Vec<_> = programs.iter().filter(|program| which::which(program).is_err()).collect();
    holds(missing.is_empty(), &format!("{missing:?} not installed"))
}

/// As `has`, for any other need.
pub fn holds(condition: bool, otherwise: &str) -> bool {
    if !condition {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        assert!(std::env::var_os("CI").is_none(), "{test} cannot be left out in CI: {otherwise}");
        // Unlike `eprintln!`, this is not captured by the test harness.
        let _ = writeln!(std::io::stderr(), "left out {test}: {otherwise}");
    }
    condition
}

/// As `has`, for the full sandbox.
pub fn is_confined() -> bool {
    let said = Project::new().set_env("PATH", "").grader(&["doctor", "--json"], 0).stdout;
    holds(said.contains(r#""files":true,"network":true,"processes":true"#), "this system has no full sandbox")
}

/// Whether something comes true. The wait is long, as it only guards against hanging.
pub fn soon(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// The top of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// An empty folder, with a cache and a temporary folder of its own beside it.
pub struct Project {
    pub root: PathBuf,
    pub cache: PathBuf,
    pub temporary: PathBuf,
    pub env: Vec<(String, String)>,
    _scratch: TempDir,
}

pub struct Done {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Graded(pub Report);

impl Project {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let [root, cache, temporary] =
            ["project", "cache", "tmp"].map(|name| dunce::canonicalize(&scratch).unwrap().join(name));
        [&root, &temporary].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        Self { root, cache, temporary, env: Vec::new(), _scratch: scratch }
    }

    /// With the problem `sum`, whose case i is `i 2`.
    pub fn with_sum(cases: usize) -> Self {
        let project = Self::new();
        project.sum_cases("testcases/sum", cases);
        project
    }

    /// With a copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let (project, folder) = (Self::new(), repository().join(folder));
        for file in
            walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.path().is_file())
        {
            let copy = project.root.join(file.path().strip_prefix(&folder).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file.path(), copy).unwrap();
        }
        project
    }

    pub fn sum_cases(&self, folder: &str, count: usize) -> &Self {
        for i in 1..=count {
            self.write(&format!("{folder}/{i}.in"), format!("{i} 2\n"))
                .write(&format!("{folder}/{i}.out"), format!("{}\n", i + 2));
        }
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn write_executable(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.write(name, content).root.join(name), fs::Permissions::from_mode(0o755))
            .unwrap();
        self
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.root.join(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn set_env(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.env.push((name.into(), value.to_string()));
        self
    }

    /// Compiles a C program of the test's own, outside the project.
    pub fn tool(&self, name: &str, source: &str) -> PathBuf {
        let path = self.root.with_file_name(name);
        fs::write(path.with_extension("c"), source).unwrap();
        assert!(
            Command::new("cc")
                .arg("-w")
                .arg(path.with_extension("c"))
                .arg("-o")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        path
    }

    /// A C statement that gives the process a name which only this project uses.
    pub fn take_name(&self) -> String {
        format!("pthread_setname_np(pthread_self(),{:?});", self.unique_name())
    }

    /// The living processes that have taken that name.
    pub fn named_processes(&self) -> Vec<String> {
        let stats = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
        let name = format!("({}) ", self.unique_name());
        stats.filter(|stat| stat.split_once(&name).is_some_and(|(_, rest)| !rest.starts_with('Z'))).collect()
    }

    fn unique_name(&self) -> &str {
        self.root.parent().unwrap().file_name().unwrap().to_str().unwrap()
    }

    /// Every file, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files =
            walkdir::WalkDir::new(&self.root).into_iter().flatten().filter(|entry| entry.path().is_file());
        files.map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap())).collect()
    }

    /// Any program, started as the grader would be.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .env("GRADER_CACHE_DIR", &self.cache)
            .envs(["TMPDIR", "TMP"].map(|name| (name, &self.temporary)))
            .envs(["XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, self.root.with_file_name("config"))))
            .stdin(Stdio::null());
        for name in [
            "GRADER_STATE_DIR",
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CARGO_TARGET_DIR",
            "COLUMNS",
            "CLICOLOR_FORCE",
            "LD_LIBRARY_PATH",
        ] {
            command.env_remove(name);
        }
        command.envs(self.env.iter().cloned());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(std::path::absolute(GRADER).unwrap());
        command.args(args);
        command
    }

    /// Runs the grader and checks its exit code.
    #[track_caller]
    pub fn grader(&self, args: &[&str], code: i32) -> Done {
        self.grader_with_input(args, "", code)
    }

    #[track_caller]
    pub fn grader_with_input(&self, args: &[&str], stdin: &str, code: i32) -> Done {
        let mut child = self
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        Done::from(child.wait_with_output().unwrap()).expecting(code)
    }

    /// `grader run --json`, with more arguments.
    #[track_caller]
    pub fn grade(&self, args: &[&str], code: i32) -> Graded {
        self.grader(&[&["run", "--json"], args].concat(), code).graded()
    }
}

impl From<std::process::Output> for Done {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the grader prints UTF-8");
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Done {
    #[track_caller]
    pub fn expecting(self, code: i32) -> Self {
        assert!(!self.stderr.contains("panicked at"), "{}", self.stderr);
        assert_eq!(self.code, code, "{:.9000}\n{:.3000}{}", self.stdout, self.stderr, self.judge_errors());
        self
    }

    /// The cause of each JE, which may lie beyond the part of a report that is shown.
    fn judge_errors(&self) -> String {
        let Ok(report) = serde_json::from_str::<Report>(&self.stdout) else { return String::new() };
        let failed = report.solutions().filter(|(_, solution)| solution.verdict == Verdict::JudgeError);
        let causes = failed.map(|(_, solution)| {
            let of_cases: String = solution.cases.iter().map(|case| case.message.as_str()).collect();
            format!("\nJE of {}: {}{of_cases:.1000}", solution.path, solution.message)
        });
        causes.collect()
    }

    #[track_caller]
    pub fn graded(&self) -> Graded {
        Graded(
            serde_json::from_str(&self.stdout)
                .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr)),
        )
    }
}

impl Graded {
    /// The one solution whose path ends like this.
    #[track_caller]
    pub fn solution(&self, ending: &str) -> &SolutionResult {
        let all = self.0.solutions().map(|(_, solution)| solution);
        let found: Vec<_> =
            all.filter(|solution| format!("/{}", solution.path).ends_with(&format!("/{ending}"))).collect();
        assert_eq!(found.len(), 1, "solutions that end in {ending}, among {}", self.verdicts());
        found[0]
    }

    /// Its first case.
    #[track_caller]
    pub fn case(&self, ending: &str) -> &CaseResult {
        let solution = self.solution(ending);
        solution
            .cases
            .first()
            .unwrap_or_else(|| panic!("{ending} is {}: {}", solution.verdict, solution.message))
    }

    /// `a.c AC, b.c WA`, in the report's order.
    pub fn verdicts(&self) -> String {
        let each = self.0.solutions().map(|(_, solution)| {
            format!("{} {}", solution.path.rsplit('/').next().unwrap(), solution.verdict)
        });
        each.collect::<Vec<_>>().join(", ")
    }

    /// `1 AC, 2 WA`.
    #[track_caller]
    pub fn cases(&self, ending: &str) -> String {
        self.solution(ending)
            .cases
            .iter()
            .map(|case| format!("{} {}", case.name, case.verdict))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Checks that a text holds each of these.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
