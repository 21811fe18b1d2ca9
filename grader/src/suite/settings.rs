//! The one place where settings change a problem, whatever its format and whichever layer they come from.

use super::groups::{self, names_a_case, no_case};
use super::{
    Checker, Io, Problem, ReadScope, Source, Task, TimeLimit, Validator, companions, expect, generate,
};
use crate::config::{ConfigError, Located, ProgramSetting, Project, Protocol, Resolved};
use crate::input_format::Format;
use crate::model::{Code, RealPath};

/// A setting that cannot be honoured becomes the problem's fault.
pub fn apply(project: &Project, settings: &Resolved, problem: &mut Problem) {
    if let Some(time) = settings.limits.time {
        problem.time_limit = TimeLimit::Stated(time);
    }
    problem.memory_limit = settings.limits.memory.unwrap_or(problem.memory_limit);
    problem.output_limit = settings.limits.output.unwrap_or(problem.output_limit);
    let rules = problem.cases.iter_mut().map(|case| &mut case.rules).chain([&mut problem.new_case]);
    rules.for_each(|rules| settings.adjust(&mut rules.comparison));
    let applied = companions::apply(settings, problem)
        .and_then(|()| generate::apply(project, settings, problem))
        .and_then(|()| apply_hidden(settings, problem))
        .and_then(|()| apply_task(project, settings, problem))
        .and_then(|()| apply_recipe(project, settings, problem))
        .and_then(|()| groups::apply(settings, problem))
        .and_then(|()| apply_flags(project, settings, problem));
    if let Err(error) = applied {
        problem.fault.get_or_insert(error.diagnostic(Code::BadSettings).of_problem(&problem.id));
    }
    expect::apply(settings, problem);
}

/// None when the setting is absent, and `Some(None)` when it takes a program back.
fn open(
    project: &Project,
    setting: &ProgramSetting,
    scope: ReadScope,
) -> Result<Option<Option<Source>>, ConfigError> {
    let open = |Located { value, place, .. }: &Located<Option<_>>| {
        let source = value.as_ref().map(|path: &std::path::PathBuf| Source::open(project, path, scope));
        source.transpose().map_err(|cause| place.error(cause))
    };
    setting.as_ref().map(open).transpose()
}

fn apply_task(project: &Project, settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    let calling = &mut problem.conventions.calling;
    calling.protocol = settings.protocol.unwrap_or(calling.protocol);
    let calling = *calling;
    let named = |source: Option<Source>| source.map(|source| Checker { source, calling });
    let called_anew = |checker: &Checker| Checker { source: checker.source.clone(), calling };
    let checkers: Vec<Checker> = match open(project, &settings.checker, ReadScope::Judge)? {
        Some(source) => named(source).into_iter().collect(),
        None => problem.task.checkers().map(called_anew).collect(),
    };
    let interactor = match open(project, &settings.interactor, ReadScope::Judge)? {
        Some(source) => named(source),
        None => problem.task.interactor().map(called_anew),
    };
    let earlier = problem.task.io().cloned().unwrap_or_default();
    let io = Io {
        input_file: settings.input_file.clone().or(earlier.input_file),
        output_file: settings.output_file.clone().or(earlier.output_file),
    };
    let id = &problem.id;
    let contradiction = |cause: &str| match settings.checker.as_ref().or(settings.interactor.as_ref()) {
        Some(setting) => setting.place.error(cause),
        None => ConfigError::new(format!("{id}: {cause}")),
    };
    let task = match problem.task.manager() {
        Some(_) if interactor.is_some() => {
            return Err(contradiction("a communication task has its manager, and takes no `interactor`"));
        }
        Some((manager, processes)) => Task::Communication {
            manager: manager.clone(),
            processes,
            checker: checkers.into_iter().next().map(Box::new),
        },
        None => Task::of(io, checkers, interactor).map_err(contradiction)?,
    };

    if problem.passes.is_some() && (task.compares() || calling.protocol != Protocol::Icpc) {
        return Err(contradiction(
            "a multi-pass problem needs a checker or an interactor with protocol = \"icpc\"",
        ));
    }
    if let (Some(place), Some(judge)) = (&settings.comparison_asked_at, task.programs().next()) {
        let key = if task.has_answers() { "checker" } else { "interactor" };
        return Err(place.error(format!(
            "`compare`, `tolerance` and `ignore_case` cannot apply to {id}, which the {key} {} judges; leave \
             them out, or set {key} = \"\"",
            judge.source.label
        )));
    }
    if let (Some(place), None) = (&settings.files_asked_at, task.io()) {
        return Err(place.error(format!(
            "`input_file` and `output_file` cannot apply to {id}, whose solutions talk to an interactor"
        )));
    }
    problem.task = task;
    companions::refuse_if_interactive(problem);
    Ok(())
}

fn apply_recipe(project: &Project, settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    if let Some(reference) = open(project, &settings.reference, ReadScope::Project)? {
        problem.recipe.reference = reference.map(|source| problem.solution_for(project, source).source);
    }
    if let Some(Located { value, place, .. }) = &settings.input_format {
        let format = (!value.trim().is_empty()).then(|| Format::parse(value)).transpose();
        problem.recipe.input_format =
            format.map_err(|mistake| place.error(format!("in `input_format`, {mistake}")))?.map(Into::into);
    }
    if let Some(generator) = open(project, &settings.generator, ReadScope::Judge)? {
        problem.recipe.generator = generator;
    }
    if let Some(validator) = open(project, &settings.validator, ReadScope::Judge)? {
        problem.recipe.validators =
            validator.map(|source| Validator { source, is_strict: false }).into_iter().collect();
        // Those were the arguments of the programs that it replaces.
        let rules = problem.cases.iter_mut().map(|case| &mut case.rules).chain([&mut problem.new_case]);
        rules.for_each(|rules| (rules.validator_args, rules.validations) = Default::default());
    }
    Ok(())
}

fn apply_flags(project: &Project, settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    problem.flags.apply(&settings.flags, &project.languages, &project.root)?;
    problem.libraries =
        problem.flags.paths().filter_map(|path| project.root.join(path).real_path().ok()).collect();
    let timed = match &mut problem.time_limit {
        TimeLimit::Derived { from } => &mut from[..],
        TimeLimit::Stated(_) => &mut [],
    };
    let sources = problem.solutions.iter_mut().chain(timed).map(|solution| &mut solution.source);
    sources.chain(&mut problem.recipe.reference).for_each(|source| source.set_flags(&problem.flags));
    Ok(())
}

fn apply_hidden(settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    let Some(hidden) = &settings.hidden else { return Ok(()) };
    problem.hidden = hidden.iter().map(|glob| glob.value.clone()).collect();
    for case in &mut problem.cases {
        case.hidden = hidden.iter().any(|glob| glob.value.matches(&case.name));
    }
    match hidden.iter().find(|glob| !glob.is_default && !names_a_case(&glob.value, problem)) {
        Some(glob) => Err(glob.place.error(no_case("hidden", &glob.value, &problem.cases))),
        None => Ok(()),
    }
}
