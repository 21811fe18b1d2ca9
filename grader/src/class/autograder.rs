//! A Gradescope autograder: the grader itself, the problems and their settings, and nothing of any student.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::error::{ClassError, Outcome, Result, refuse, save};
use super::patterns;
use crate::build::programs_of;
use crate::config::{Language, PROJECT_FILE};
use crate::model::RealPath;
use crate::model::text::{count, some_of};
use crate::process::{Os, Platform};
use crate::suite::{Problem, ReadScope, SUBMISSIONS, Suite, holds_a_report, label};

const SETUP: &str = include_str!("../../templates/gradescope/setup.sh");
const RUN: &str = include_str!("../../templates/gradescope/run_autograder.sh");
/// Ubuntu's package for each program.
const PACKAGES: [(&str, &str); 13] = [
    ("cc", "build-essential"),
    ("gcc", "build-essential"),
    ("g++", "build-essential"),
    ("make", "build-essential"),
    ("clang", "clang"),
    ("clang++", "clang"),
    ("cmake", "cmake"),
    ("python3", "python3"),
    ("pypy3", "pypy3"),
    ("javac", "default-jdk-headless"),
    ("rustc", "rustc"),
    ("go", "golang-go"),
    ("node", "nodejs"),
];
/// Where no solution shows which languages a course uses.
const USUAL_LANGUAGES: [&str; 4] = ["c", "cpp", "python", "java"];

pub struct Autograder<'a> {
    pub problems: Vec<&'a Problem>,
    /// The grader that goes into it.
    pub binary: &'a Path,
    /// The value of `--sandbox` there.
    pub sandbox: &'a str,
    pub output: &'a Path,
}

impl Autograder<'_> {
    pub fn write(&self, suite: &Suite) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        outcome.warnings.extend(self.foreign_binary()?);
        let staging = tempfile::tempdir().map_err(ClassError::at("write in", &std::env::temp_dir()))?;
        self.copy_project(suite, staging.path())?;
        self.check_copy(staging.path())?;
        let (needs, unknown): (Vec<String>, Vec<String>) =
            self.tools(suite).into_iter().partition(|tool| PACKAGES.iter().any(|(known, _)| known == tool));
        let needs = PACKAGES.iter().filter(|(tool, _)| needs.iter().any(|own| own == tool));
        let needs: Vec<String> = needs.map(|(tool, package)| format!("need {tool} {package}")).collect();
        let scripts = [
            ("setup.sh", SETUP.replace("# NEEDS", &needs.join("\n"))),
            ("run_autograder", RUN.replace("SANDBOX", self.sandbox)),
        ];
        save(self.output, |out| {
            let mut zip = ZipWriter::new(tempfile::tempfile()?);
            let mut add = |name: &str, is_executable: bool, content: &mut dyn Read| {
                let options =
                    SimpleFileOptions::default().unix_permissions(if is_executable { 0o755 } else { 0o644 });
                // Packing the grader itself would be most of the time, and save a few megabytes.
                let method =
                    if name == "grader" { CompressionMethod::Stored } else { CompressionMethod::Deflated };
                zip.start_file(name, options.compression_method(method))?;
                io::copy(content, &mut zip).map(drop)
            };
            scripts.iter().try_for_each(|(name, script)| add(name, true, &mut script.as_bytes()))?;
            add("grader", true, &mut File::open(self.binary)?)?;
            for entry in WalkDir::new(staging.path()).sort_by_file_name() {
                let path = entry?.into_path();
                if path.is_file() {
                    add(
                        &format!("project/{}", label(staging.path(), &path)),
                        Os::is_executable(&path.metadata()?),
                        &mut File::open(&path)?,
                    )?;
                }
            }
            let mut whole = zip.finish()?;
            whole.rewind().and_then(|()| io::copy(&mut whole, out)).map(drop)
        })?;
        if !unknown.is_empty() {
            outcome.warnings.push(format!(
                "setup.sh does not install {}; add that to it, unless the base image has it",
                some_of(unknown, 10)
            ));
        }
        let class = &suite.project.class;
        if class.late_penalty.is_some() || !class.adjustments.is_empty() {
            outcome.warnings.push("[class] is left out, so the autograder applies no penalty or adjustment; `class import` of Gradescope's export does".into());
        }
        outcome.summary.push(format!(
            "{}: an autograder for {}",
            self.output.display(),
            count(self.problems.len(), "problem")
        ));
        Ok(outcome)
    }

    /// Gradescope runs Linux on x86-64.
    fn foreign_binary(&self) -> Result<Option<String>> {
        let mut start = [0; 20];
        File::open(self.binary)
            .and_then(|mut file| file.read_exact(&mut start))
            .map_err(ClassError::at("read", self.binary))?;
        let fix = "give the grader for Linux on x86-64 with --binary";
        match start {
            [0x7f, b'E', b'L', b'F', .., 62, 0] => Ok(None),
            [0x7f, b'E', b'L', b'F', ..] => Ok(Some(format!(
                "{} is for another processor than Gradescope's; {fix}",
                self.binary.display()
            ))),
            _ => {
                refuse(format!("{} does not run on Linux, as Gradescope needs; {fix}", self.binary.display()))
            }
        }
    }

    /// Only what the settings name is taken, so that no download, gradebook or report can slip in.
    fn named_paths(&self, suite: &Suite) -> BTreeSet<PathBuf> {
        let root = &suite.project.root;
        let mut paths: BTreeSet<PathBuf> = suite.shared.iter().cloned().collect();
        for problem in &self.problems {
            paths.extend(problem.folder.exists().then(|| problem.folder.clone()));
            paths.extend(
                problem
                    .admission
                    .included
                    .values()
                    .flat_map(|overlay| &overlay.files)
                    .map(|(_, file)| file.clone()),
            );
            paths.extend(problem.libraries.iter().filter(|library| *library != root).cloned());
            let recipe = &problem.recipe;
            let helpers = problem
                .judges()
                .chain(&recipe.generator)
                .chain(recipe.validators.iter().map(|own| &own.source));
            paths.extend(helpers.flat_map(|helper| helper.files_and_neighbours()));
            paths.extend(recipe.reference.iter().flat_map(|reference| reference.own_files()));
        }
        for language in self.languages(suite) {
            let words = language.build.0.iter().chain(&language.run.0).chain(&language.reads);
            let named =
                words.map(|word| root.join(word.trim_start_matches("-I").trim_start_matches("{root}/")));
            paths.extend(named.filter_map(|path| path.real_path().ok()).filter(|path| {
                language.is_changed && !language.works_in_copy && path.starts_with(root) && path != root
            }));
        }
        paths
    }

    fn copy_project(&self, suite: &Suite, copy: &Path) -> Result<()> {
        let root = &suite.project.root;
        let solutions = || suite.problems.iter().flat_map(|problem| &problem.solutions);
        let students: BTreeSet<&Path> = solutions()
            .filter_map(|solution| match &solution.source.read_scope {
                ReadScope::Own(own) => Some(own.as_path()),
                _ => None,
            })
            .collect();
        let is_students = |path: &Path| {
            path.starts_with(root.join(SUBMISSIONS)) || path.ancestors().any(|above| students.contains(above))
        };
        for path in self.named_paths(suite) {
            if !path.starts_with(root) || path == *root {
                return refuse(format!(
                    "{} is needed, but is no part below the project's folder; move it there",
                    path.display()
                ));
            } else if is_students(&path) {
                return refuse(format!(
                    "the settings name {}, which is a student's; copy it elsewhere",
                    label(root, &path)
                ));
            }
            let is_kept =
                |inner: &Path| !(is_students(inner) || inner.ends_with(".git") || holds_a_report(inner));
            for entry in
                WalkDir::new(&path).follow_links(true).into_iter().filter_entry(|entry| is_kept(entry.path()))
            {
                let file = entry.map_err(ClassError::at("read", &path))?.into_path();
                let target = copy.join(file.strip_prefix(root).unwrap_or(&file));
                if file.is_file() && !target.exists() {
                    fs::create_dir_all(target.with_file_name(""))
                        .and_then(|()| fs::copy(&file, target))
                        .map_err(ClassError::at("copy", &file))?;
                }
            }
        }
        let (mut settings, _) = patterns::settings_of(&suite.project)?;
        // It holds students' names, and the teacher's notes on them.
        settings.remove("class");
        settings["solutions"] =
            toml_edit::value(toml_edit::Array::from_iter(patterns::wanted(self.problems.len() == 1)));
        if let Some(tables) = settings.get_mut("problems").and_then(|tables| tables.as_table_like_mut()) {
            let is_left_out = |id: &&str| !self.problems.iter().any(|problem| problem.id == *id);
            suite
                .project
                .problems
                .keys()
                .map(String::as_str)
                .filter(is_left_out)
                .for_each(|id| _ = tables.remove(id));
        }
        if let Some(globs) = settings.get_mut("ignore").and_then(|globs| globs.as_array_mut()) {
            let is_author = |part: &str| suite.students.iter().any(|student| student.author == part);
            globs.retain(|glob| !glob.as_str().is_some_and(|glob| glob.split('/').any(is_author)));
        }
        save(&copy.join(PROJECT_FILE), |out| out.write_all(settings.to_string().as_bytes()))
    }

    /// The copy must grade as the project does.
    fn check_copy(&self, copy: &Path) -> Result<()> {
        let copied = Suite::load_project(copy)
            .or_else(|error| refuse(format!("the settings would not work in the autograder: {error}")))?;
        for problem in &self.problems {
            let errors = |problem: &Problem| {
                problem
                    .fault
                    .iter()
                    .chain(&problem.diagnostics)
                    .find(|each| each.is_error())
                    .map(|error| error.message.clone())
            };
            errors(problem).map_or(Ok(()), refuse)?;
            let names = |problem: &Problem| {
                problem
                    .cases
                    .iter()
                    .map(|case| (case.name.clone(), case.hidden, case.fault.is_some()))
                    .collect::<Vec<_>>()
            };
            match copied.problem(&problem.id).map(|copy| (errors(copy), names(copy) == names(problem))) {
                Some((None, true)) if !problem.cases.is_empty() => {}
                Some((Some(cause), _)) => {
                    return refuse(format!("{} would not work in the autograder: {cause}", problem.id));
                }
                _ => {
                    return refuse(format!(
                        "{} would not have its cases in the autograder; give its folder a problem.toml",
                        problem.id
                    ));
                }
            }
        }
        Ok(())
    }

    fn languages<'s>(&'s self, suite: &'s Suite) -> Vec<&'s Language> {
        let solvers = self.problems.iter().flat_map(|problem| problem.solvers());
        let mut languages: Vec<&Language> = solvers.filter_map(|source| source.language.as_deref()).collect();
        let names: Vec<&str> = if languages.is_empty() {
            USUAL_LANGUAGES.into()
        } else {
            languages.iter().map(|own| own.name.as_str()).collect()
        };
        languages.extend(
            suite
                .project
                .languages
                .all()
                .iter()
                .map(|own| &**own)
                .filter(|own| own.is_changed || names.contains(&own.name.as_str())),
        );
        languages.extend(
            self.problems
                .iter()
                .flat_map(|problem| problem.judges())
                .filter_map(|source| source.language.as_deref()),
        );
        languages
    }

    fn tools(&self, suite: &Suite) -> BTreeSet<String> {
        let commands: Vec<Language> = self
            .problems
            .iter()
            .filter_map(|problem| Some(problem.admission.commands.as_ref()?.over(None)))
            .collect();
        let all = self.languages(suite).into_iter().chain(&commands).flat_map(programs_of);
        all.filter(|tool| !["java", "sh", "bash"].contains(tool)).map(String::from).collect()
    }
}
