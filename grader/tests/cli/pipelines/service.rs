//! A stand-in for GitHub Actions and GitLab CI. Each job gets a fresh clone, its shell steps are run in order, and
//! artifacts and caches are kept as folders. Whatever it does not know in a pipeline fails the test.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::kit::*;

type Variables = BTreeMap<String, String>;

pub struct Service<'a> {
    project: &'a Project,
    folder: tempfile::TempDir,
    /// GitHub's contexts, by dotted name, and the environment of each job.
    pub contexts: Variables,
    pub environment: Variables,
    /// What all steps printed.
    pub log: String,
}

struct Job {
    workspace: PathBuf,
    temporary: PathBuf,
    contexts: Variables,
    environment: Variables,
    code: i32,
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (String, String)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), text(value)))
}

pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file())
}

/// Copies a folder's files, or one file, into a folder.
fn copy_into(from: &Path, to: &Path) {
    let base = if from.is_file() { from.parent().unwrap() } else { from };
    for file in files(from) {
        let copy = to.join(file.strip_prefix(base).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).and_then(|()| fs::copy(file, copy)).unwrap();
    }
}

impl<'a> Service<'a> {
    /// Commits the project, as a push would.
    pub fn new(project: &'a Project) -> Self {
        commit(project, ".");
        let folder = tempfile::tempdir().unwrap();
        let contexts = [
            ("runner.os", "Linux"),
            ("runner.arch", "X64"),
            ("github.sha", "1"),
            ("vars.GRADER_GIT_URL", ""),
        ];
        let contexts = contexts.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let environment = [("PATH".to_owned(), std::env::var("PATH").unwrap())].into();
        Self { project, folder, contexts, environment, log: String::new() }
    }

    /// From now on, calling Cargo or rustc fails.
    pub fn remove_rust(&mut self) {
        let folder = self.folder.path().join("no-rust");
        fs::create_dir(&folder).unwrap();
        for name in ["cargo", "rustc"] {
            std::os::unix::fs::symlink(which::which("false").unwrap(), folder.join(name)).unwrap();
        }
        self.environment.insert("PATH".into(), format!("{}:{}", folder.display(), self.environment["PATH"]));
    }

    pub fn artifact(&self, name: &str) -> PathBuf {
        self.folder.path().join("artifacts").join(name)
    }

    pub fn caches(&self) -> PathBuf {
        self.folder.path().join("caches")
    }

    pub fn summary(&self) -> String {
        fs::read_to_string(self.folder.path().join("summary")).unwrap_or_default()
    }

    /// Runs the project's pipeline, and checks the exit code of the last job that fails, if any does.
    #[track_caller]
    pub fn run(&mut self, code: i32) {
        let github = self.project.root.join(".github/workflows/grade.yml");
        let codes = match fs::read_to_string(github) {
            Ok(workflow) => self.github(&yaml(&workflow)),
            Err(_) => self.gitlab(&yaml(&self.project.read(".gitlab-ci.yml"))),
        };
        assert_eq!(codes.into_iter().rfind(|code| *code != 0).unwrap_or(0), code, "{}", self.log);
    }

    /// Runs this repository's action.yml after a checkout.
    #[track_caller]
    pub fn run_action(&mut self, inputs: &[(&str, &str)], code: i32) {
        let action = yaml(&fs::read_to_string(repository().join("action.yml")).unwrap());
        let mut job = self.github_job();
        job.environment.insert("GITHUB_ACTION_PATH".into(), repository().display().to_string());
        for (name, input) in action["inputs"].as_object().unwrap() {
            let given = inputs.iter().find(|(given, _)| given == name);
            let value = given.map_or(text(&input["default"]), |(_, value)| (*value).to_owned());
            job.contexts.insert(format!("inputs.{name}"), value);
        }
        self.check_out(&job);
        list(&action["runs"]["steps"]).iter().for_each(|step| self.github_step(&mut job, step));
        assert_eq!(job.code, code, "{}", self.log);
    }

    fn job(&self) -> Job {
        let folder = dunce::canonicalize(&self.folder).unwrap().join("job");
        let _ = fs::remove_dir_all(&folder);
        let [workspace, temporary, home] = ["work space", "temp", "home"].map(|name| folder.join(name));
        [&workspace, &temporary, &home].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        let mut environment = self.environment.clone();
        for name in ["XDG_CACHE_HOME", "XDG_STATE_HOME"] {
            environment.insert(name.into(), home.join(name).display().to_string());
        }
        Job { workspace, temporary, contexts: self.contexts.clone(), environment, code: 0 }
    }

    fn check_out(&self, job: &Job) {
        git(self.project, ".", &["clone", "-q", ".", job.workspace.to_str().unwrap()]);
    }

    fn shell(&mut self, job: &Job, variables: &Variables, script: &str) -> i32 {
        let mut shell = self.project.program("bash");
        shell.args(["-ec", script]).current_dir(&job.workspace);
        shell.env_remove("GRADER_CACHE_DIR").env_remove("GRADER_STATE_DIR");
        let done = Done::from(shell.envs(&job.environment).envs(variables).output().unwrap());
        self.log += &(done.stdout + &done.stderr);
        done.code
    }

    fn github(&mut self, workflow: &Value) -> Vec<i32> {
        // A fork's pull request has no more than this.
        assert_eq!(workflow["permissions"], json!({ "contents": "read" }));
        let mut codes = Vec::new();
        for name in ["grade", "install", "shard", "merge"] {
            let Some(definition) = workflow["jobs"].get(name) else { continue };
            let alone = json!([1]);
            for shard in list(definition.pointer("/strategy/matrix/shard").unwrap_or(&alone)) {
                let mut job = self.github_job();
                job.contexts.insert("matrix.shard".into(), text(shard));
                list(&definition["steps"]).iter().for_each(|step| self.github_step(&mut job, step));
                codes.push(job.code);
            }
            if name == "install" && codes != [0] {
                break;
            }
        }
        codes
    }

    fn github_job(&self) -> Job {
        let mut job = self.job();
        job.contexts.insert("runner.temp".into(), job.temporary.display().to_string());
        job.environment.insert("GITHUB_ACTIONS".into(), "true".into());
        for (name, path) in [
            ("RUNNER_TEMP", job.temporary.clone()),
            ("GITHUB_WORKSPACE", job.workspace.clone()),
            ("GITHUB_STEP_SUMMARY", self.folder.path().join("summary")),
            ("GITHUB_ENV", job.temporary.join("env")),
            ("GITHUB_PATH", job.temporary.join("path")),
            ("GITHUB_OUTPUT", job.temporary.join("output")),
        ] {
            job.environment.insert(name.into(), path.display().to_string());
        }
        job
    }

    fn github_step(&mut self, job: &mut Job, step: &Value) {
        let id = step["id"].as_str().unwrap_or_default();
        let outcome = format!("steps.{id}.outcome");
        if !job.meets(step["if"].as_str()) {
            job.contexts.insert(outcome, "skipped".into());
            return;
        }
        let mut code = 0;
        if let Some(script) = step["run"].as_str() {
            assert!(!script.contains("${{"), "text is pasted into {script}");
            let variables = entries(&step["env"]).map(|(name, value)| (name, job.expand(&value))).collect();
            code = self.shell(job, &variables, script);
            job.take_commands(id);
        } else {
            let with = entries(&step["with"]).map(|(name, value)| (name, job.expand(&value))).collect();
            self.github_action(job, text(&step["uses"]).split('@').next().unwrap(), id, &with);
        }
        job.contexts.insert(outcome, if code == 0 { "success" } else { "failure" }.into());
        if code != 0 {
            job.code = code;
        }
    }

    fn github_action(&self, job: &mut Job, action: &str, id: &str, with: &Variables) {
        let path = || job.workspace.join(&with["path"]);
        let cache = |path: &str| self.caches().join(Path::new(path).strip_prefix(&job.temporary).unwrap());
        match action {
            "actions/checkout" => self.check_out(job),
            "actions/upload-artifact" => copy_into(&path(), &self.artifact(&with["name"])),
            "actions/download-artifact" => {
                let start = with.get("name").unwrap_or_else(|| &with["pattern"]).trim_end_matches('*');
                for artifact in fs::read_dir(self.artifact("")).unwrap().flatten() {
                    if artifact.file_name().to_str().unwrap().starts_with(start) {
                        copy_into(&artifact.path(), &path());
                    }
                }
            }
            "actions/cache/restore" => {
                with["path"].lines().for_each(|path| copy_into(&cache(path), Path::new(path)));
                job.contexts.insert(format!("steps.{id}.outputs.cache-hit"), "false".into());
                job.contexts.insert(format!("steps.{id}.outputs.cache-primary-key"), with["key"].clone());
            }
            "actions/cache/save" => {
                with["path"].lines().for_each(|path| copy_into(Path::new(path), &cache(path)))
            }
            _ => panic!("unknown action {action}"),
        }
    }

    fn gitlab(&mut self, pipeline: &Value) -> Vec<i32> {
        let mut codes = Vec::new();
        let artifacts = self.artifact("");
        for name in ["grade", "install", "shard", "merge"] {
            let Some(definition) = pipeline.get(name) else { continue };
            if codes.iter().any(|code| *code != 0) && definition["when"] != "always" {
                continue;
            }
            for index in 1..=definition["parallel"].as_u64().unwrap_or(1) {
                let mut job = self.job();
                self.check_out(&job);
                let workspace = job.workspace.display().to_string();
                let url = self.contexts["vars.GRADER_GIT_URL"].clone();
                let mut variables: Variables = entries(&pipeline["variables"])
                    .chain(entries(&definition["variables"]))
                    .map(|(name, value)| {
                        (name, value.replace("$CI_PROJECT_DIR", &workspace).replace("$GRADER_GIT_URL", &url))
                    })
                    .collect();
                variables.insert("CI_NODE_INDEX".into(), index.to_string());
                variables.insert("CI_JOB_ID".into(), (900 - codes.len()).to_string());
                copy_into(&self.caches(), &job.workspace);
                copy_into(&artifacts, &job.workspace);
                let script: Vec<_> = list(&definition["script"]).iter().map(text).collect();
                job.code = self.shell(&job, &variables, &script.join("\n"));
                job.keep(&definition["cache"], &self.caches());
                job.keep(&definition["artifacts"], &artifacts);
                codes.push(job.code);
            }
        }
        codes
    }
}

impl Job {
    fn context(&self, name: &str) -> &str {
        self.contexts.get(name).unwrap_or_else(|| panic!("unknown context {name}"))
    }

    fn expand(&self, template: &str) -> String {
        let mut parts = template.split("${{ ");
        let start = parts.next().unwrap().to_owned();
        parts
            .map(|part| part.split_once(" }}").unwrap())
            .fold(start, |all, (name, rest)| all + self.context(name) + rest)
    }

    fn meets(&self, condition: Option<&str>) -> bool {
        let terms: Vec<_> = condition.iter().flat_map(|condition| condition.split(" && ")).collect();
        (self.code == 0 || terms.contains(&"always()"))
            && terms.iter().all(|term| match term.split(' ').collect::<Vec<_>>()[..] {
                ["always()"] => true,
                [name, "==", value] => self.context(name) == value.trim_matches('\''),
                [name, "!=", value] => self.context(name) != value.trim_matches('\''),
                _ => panic!("unknown condition {term}"),
            })
    }

    /// Applies what a step wrote to `GITHUB_ENV`, `GITHUB_OUTPUT` and `GITHUB_PATH`.
    fn take_commands(&mut self, id: &str) {
        let [variables, outputs, folders] = ["env", "output", "path"].map(|name| {
            let path = self.temporary.join(name);
            let written = fs::read_to_string(&path).unwrap_or_default();
            fs::write(path, "").unwrap();
            written
        });
        for (name, value) in variables.lines().filter_map(|line| line.split_once('=')) {
            self.environment.insert(name.into(), value.into());
        }
        for (name, value) in outputs.lines().filter_map(|line| line.split_once('=')) {
            self.contexts.insert(format!("steps.{id}.outputs.{name}"), value.into());
        }
        for folder in folders.lines() {
            self.environment.insert("PATH".into(), format!("{folder}:{}", self.environment["PATH"]));
        }
    }

    /// Stores the `paths` of GitLab's `cache` or `artifacts`.
    fn keep(&self, definition: &Value, store: &Path) {
        if self.code != 0 && definition["when"] != "always" {
            return;
        }
        for pattern in list(&definition["paths"]).iter().map(text) {
            let pattern = globset::Glob::new(pattern.trim_end_matches('/')).unwrap().compile_matcher();
            for file in files(&self.workspace) {
                let name = file.strip_prefix(&self.workspace).unwrap();
                if name.ancestors().any(|above| pattern.is_match(above)) {
                    copy_into(&file, store.join(name).parent().unwrap());
                }
            }
        }
    }
}

#[track_caller]
pub fn git(project: &Project, folder: &str, args: &[&str]) {
    let mut git = project.program("git");
    git.args(["-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]).args(args);
    Done::from(git.output().unwrap()).expecting(0);
}

pub fn commit(project: &Project, folder: &str) {
    git(project, folder, &["init", "-q"]);
    git(project, folder, &["add", "-A"]);
    git(project, folder, &["commit", "-q", "--allow-empty", "-m", "Change"]);
}
