//! The steps of one case: its input, the validators, and its answer.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::programs::{DENIED, Fault, Job, Programs, says};
use crate::cache::{Digest, Moment, Witness};
use crate::judge::{
    Runner, Slot, Submission, TestFile, copy_files_into, ends_as_wanted, exchange, execute, helper_runnable,
    how_it_failed, link_into, log_conversation, validate,
};
use crate::model::{Lenient, Limits, Mode, text};
use crate::process::{Bounds, Failure, Finished, Stdin, open_result};
use crate::suite::{Case, Data, Generator, HELPER_LIMITS, Problem, ReadScope, Source, Step};

/// In a step's folder: its standard output, and the files that it wrote.
const PRINTED: &str = "printed";
const WRITTEN: &str = "written";
const SAID_LINES: usize = 8;

/// What is to be done besides making the data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    Validated,
    /// Those that need no step too.
    AllValidated,
    Trusted,
}

pub struct Maker<'a> {
    runner: &'a Runner<'a>,
    problem: &'a Problem,
    programs: Programs<'a>,
    generators: Vec<&'a Source>,
    /// The solutions that write answers, admitted, by the entry file that a step names.
    solvers: HashMap<Option<&'a Path>, Source>,
    inputs: Inputs,
}

impl<'a> Maker<'a> {
    pub fn new(runner: &'a Runner<'a>, problem: &'a Problem, cases: &[&'a Case], inputs: Inputs) -> Self {
        let (mut generators, mut solvers, mut known) = (Vec::new(), HashMap::new(), HashSet::new());
        for step in cases.iter().flat_map(|case| case.steps()) {
            match step {
                Step::Run { generator, .. } | Step::IfWritten { generator, .. } => {
                    generators.extend(known.insert(&generator.source.label).then_some(&*generator.source));
                }
                Step::Solve(Some(source)) => {
                    let admitted =
                        || problem.solution_for(&runner.suite.project, Source::clone(source)).source;
                    solvers.entry(Some(&*source.entry)).or_insert_with(admitted);
                }
                Step::Solve(None) if !solvers.contains_key(&None) => {
                    solvers.extend(problem.recipe.reference.clone().map(|reference| (None, reference)));
                }
                Step::Solve(None) | Step::Join(_) => {}
            }
        }
        Self { runner, problem, programs: Programs::new(runner, problem), generators, solvers, inputs }
    }

    /// The programs that will be needed.
    pub fn sources(&self) -> Vec<&Source> {
        let validators = self.problem.recipe.validators.iter().filter(|_| self.inputs != Inputs::Trusted);
        let validators = validators.map(|validator| &validator.source);
        validators.chain(self.generators.iter().copied()).chain(self.solvers.values()).collect()
    }

    pub fn case(&self, case: &Case, slot: &mut Slot) -> Case {
        let mut made = case.clone();
        if made.fault.is_none() {
            made.fault = self.fill(&mut made, slot).err().map(|fault| fault.message);
        }
        made
    }

    fn fill(&self, case: &mut Case, slot: &mut Slot) -> Result<(), Fault> {
        let input = self.data(&case.input, case, slot)?;
        case.input = input.ok_or("nothing writes its input".to_owned())?;
        if self.inputs != Inputs::Trusted {
            self.validate(case, slot)?;
        }
        if let Some(answer) = &case.answer {
            case.answer = self.data(answer, case, slot)?;
        }
        Ok(())
    }

    fn data(&self, data: &Data, case: &Case, slot: &mut Slot) -> Result<Option<Data>, Fault> {
        let Data::Generated(step) = data else { return Ok(Some(data.clone())) };
        let path = match &**step {
            Step::Run { generator, files } => self.input(generator, files, slot)?,
            Step::IfWritten { generator, file, otherwise } => {
                match (self.generate(generator, slot)?.join(WRITTEN).join(file), otherwise) {
                    (path, _) if path.is_file() => path,
                    (_, Some(otherwise)) => return self.data(otherwise, case, slot),
                    (_, None) => return Ok(None),
                }
            }
            Step::Join(parts) => {
                let mut bytes = Vec::new();
                for part in parts {
                    let Some(part) = self.data(part, case, slot)? else { continue };
                    io::copy(&mut TestFile::input(&part, false, slot.judge.files()?)?.reader()?, &mut bytes)?;
                }
                let folder = self.runner.cache.folder_with(&[(PRINTED.into(), bytes)]);
                folder.map_err(|error| error.to_string())?.join(PRINTED)
            }
            Step::Solve(_) if !self.problem.task.has_answers_or_logs() => {
                return Ok(None);
            }
            Step::Solve(source) => match self.solvers.get(&source.as_ref().map(|source| &*source.entry)) {
                Some(source) => self.solve(source, case, slot)?.join(PRINTED),
                None => {
                    return Err("it has no answer, and no solution is named to write one; set `reference`"
                        .to_owned()
                        .into());
                }
            },
        };
        Ok(Some(Data::File(path)))
    }

    fn input(&self, generator: &Generator, files: &[String], slot: &mut Slot) -> Result<PathBuf, Fault> {
        let folder = self.generate(generator, slot)?;
        let (printed, written) = (folder.join(PRINTED), folder.join(WRITTEN));
        if let Some(file) = files.iter().map(|name| written.join(name)).find(|file| file.is_file()) {
            return Ok(file);
        } else if printed.metadata()?.len() > 0 {
            return Ok(printed);
        }
        let names = fs::read_dir(written).into_iter().flatten().flatten();
        let mut names: Vec<String> = names.map(|file| file.file_name().to_string_lossy().into()).collect();
        names.sort();
        let instead = match (text::some_of(names, 3), files.first()) {
            (names, None) if names.is_empty() => String::new(),
            (names, None) => format!("; it wrote {names}, but the input is its standard output"),
            (_, Some(wanted)) => format!(", and did not write {wanted}"),
        };
        Err(format!("{} printed nothing{instead}", title("generator", &generator.source, &generator.args))
            .into())
    }

    fn generate(&self, generator: &Generator, slot: &mut Slot) -> Result<PathBuf, Fault> {
        let Generator { source, args, retries, is_among_neighbours } = generator;
        let job = Job {
            role: "generator",
            source,
            limits: HELPER_LIMITS,
            is_among_neighbours: *is_among_neighbours,
            given: self.programs.digest("generate", &(args, retries, is_among_neighbours)),
            files: Witness::default(),
        };
        let once = |program: &Submission, folder: &Path, slot: &mut Slot, args: &[String]| {
            let (worker, mut call) = (&mut slot.judge, program.runnable.call());
            call.args = args.iter().map(Into::into).collect();
            let beside = source.path.parent().filter(|_| *is_among_neighbours);
            let finished = worker.twice(|worker| {
                let mut call = call.clone();
                worker.fresh_scratch()?;
                if let Some(beside) = beside {
                    // Unconfined, it could write into the package through a link.
                    if !self.runner.launcher.confines_files() {
                        call.bounds.disk += copy_files_into(beside, &worker.place(""))?;
                    }
                    call.bounds.disk += link_into(beside, &worker.place(""))?;
                }
                worker.run(&call, Stdin::Bytes(&[]), &mut File::create(folder.join(PRINTED))?)
            })?;
            let title = title("generator", source, args);
            if !finished.usage.succeeded() {
                return Err(failed(&title, &finished, &call.bounds));
            } else if beside.is_some() && says(&finished.stderr, DENIED) {
                let headline =
                    format!("{title} was denied a file, and may not change one that lies beside it");
                let message = with_words(headline, &text::from_bytes(finished.stderr.tail()));
                return Err(Fault { message, may_lack_a_file: true });
            }
            for entry in fs::read_dir(worker.scratch())? {
                let entry = entry?;
                let is_neighbour = beside.is_some_and(|beside| beside.join(entry.file_name()).exists());
                let Some(mut file) = open_result(&entry.path()).filter(|_| !is_neighbour) else { continue };
                fs::create_dir_all(folder.join(WRITTEN))?;
                io::copy(&mut file, &mut File::create(folder.join(WRITTEN).join(entry.file_name()))?)?;
            }
            Ok(finished.stderr)
        };
        self.programs.run(&job, slot, |program, folder, slot| {
            let first = once(program, folder, slot, args);
            retries.iter().fold(first, |outcome, args| match outcome {
                Err(Fault { may_lack_a_file: true, .. }) => once(program, folder, slot, args),
                outcome => outcome,
            })
        })
    }

    /// A run that is given a case's input and files.
    fn job<'j>(&self, role: &'static str, source: &'j Source, case: &Case) -> Result<Job<'j>, Fault> {
        let rules = &case.rules;
        let mut given = self.programs.digest(role, &(&rules.args, rules.exit_code(), rules.is_exact()));
        let mut all = vec![(String::new(), case.input.clone())];
        all.extend(rules.files.iter().flat_map(|files| files.list()));
        let files = Witness::of(all.iter().flat_map(|(_, data)| data.files()));
        for (name, data) in &all {
            match data {
                Data::File(path) => {
                    given.add(name).add(Digest::of_file(path).map_err(Failure::at("read", path))?)
                }
                other => given.add(name).add_value(other, self.runner.root()),
            };
        }
        Ok(Job { role, source, limits: HELPER_LIMITS, is_among_neighbours: false, given, files })
    }

    fn validate(&self, case: &Case, slot: &mut Slot) -> Result<(), Fault> {
        let validators = &self.problem.recipe.validators;
        for validation in case.rules.validations(validators.len()) {
            let validator = &validators[validation.validator];
            let mut job = self.job("validator", &validator.source, case)?;
            job.given.add_value(&(&validation, validator.is_strict), self.runner.root());
            self.programs.run(&job, slot, |program, _, slot| {
                let given = (&case.input, &case.rules);
                validate((validator, program), &validation, given, &mut slot.judge)?.map_err(|refusal| {
                    let headline =
                        format!("{} {}", title("validator", job.source, &validation.args), refusal.cause);
                    Fault {
                        message: with_words(headline, &refusal.said),
                        may_lack_a_file: !refusal.exceeded_a_limit,
                    }
                })
            })?;
        }
        Ok(())
    }

    fn solve(&self, source: &Source, case: &Case, slot: &mut Slot) -> Result<PathBuf, Fault> {
        let (problem, name) = (self.problem, format!("the model solution {}", source.label));
        if case.rules.comparison.mode == Mode::Lenient(Lenient::Regex) {
            return Err(format!("{name} cannot write an answer that is a regular expression").into());
        }
        let mut job = self.job("model solution", source, case)?;
        let own = problem.limits();
        job.limits = Limits {
            time: job.limits.time.max(2 * own.time),
            memory: job.limits.memory.max(own.memory),
            ..job.limits
        };
        job.given.add_value(&(problem.task.io(), problem.conventions.workdir), self.runner.root());
        let (mut partner, processes) = (None, problem.task.manager().map(|(_, processes)| processes));
        let role = if processes.is_some() { "manager" } else { "interactor" };
        if let Some(program) = problem.task.partner() {
            let built = self.programs.build(role, &program.source, slot)?;
            let reads = self.runner.builder.read_by_judge(&program.source, &built, problem).digest();
            // With no digest of what it reads, no earlier answer may be taken.
            let reads = reads.ok_or_else(Moment::now);
            job.given.add_value(&(&built.digest, reads, processes), self.runner.root());
            partner = Some((helper_runnable(&built, program.calling.limits), &program.source));
        }
        self.programs.run(&job, slot, |program, folder, slot| {
            let input = TestFile::input(&case.input, case.rules.is_exact(), slot.solution.files()?)?;
            let answer: &mut dyn Write = &mut File::create(folder.join(PRINTED))?;
            if let Some((partner, source)) = &partner {
                let given = (problem, case, &input);
                let talk = match processes {
                    Some(processes) => exchange(given, program, (partner, processes), slot, answer)?,
                    None => log_conversation(given, program, partner, slot, answer)?,
                };
                return match (talk.manager.usage.succeeded(), talk.solution.usage.succeeded()) {
                    (true, true) => Ok(talk.solution.stderr),
                    (true, false) => Err(failed(&name, &talk.solution, &talk.bounds)),
                    (false, _) => {
                        let title = format!("with {name}, {}", title(role, source, &[]));
                        Err(failed(&title, &talk.manager, &talk.manager_call.bounds))
                    }
                };
            }
            let worker =
                if source.read_scope == ReadScope::Judge { &mut slot.judge } else { &mut slot.solution };
            let run = execute(problem, case, program, &input, worker, answer, &mut io::sink())?;
            match run.missing_file {
                Some(cause) => Err(format!("{name} {cause}").into()),
                None if ends_as_wanted(&run.finished.usage, &case.rules) => Ok(run.finished.stderr),
                None => Err(failed(&name, &run.finished, &run.bounds)),
            }
        })
    }
}

/// ``the generator `gen.py 3 4` ``.
fn title(role: &str, source: &Source, args: &[String]) -> String {
    let words = [&source.label].into_iter().chain(args).map(String::as_str);
    format!("the {role} `{}`", shlex::try_join(words).unwrap_or(source.label.clone()))
}

fn failed(title: &str, finished: &Finished, bounds: &Bounds) -> Fault {
    let headline = format!("{title} {}", how_it_failed(&finished.usage, bounds));
    let message = with_words(headline, &text::from_bytes(finished.stderr.tail()));
    Fault { message, may_lack_a_file: finished.usage.stop.is_none() }
}

fn with_words(headline: String, said: &str) -> String {
    let lines: Vec<&str> = said.trim().lines().collect();
    match &lines[lines.len().saturating_sub(SAID_LINES)..] {
        [] => headline,
        [line] => format!("{headline}: {line:.1000}"),
        last => format!("{headline}:\n{:.2000}", last.join("\n")),
    }
}
