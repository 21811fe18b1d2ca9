//! What a search is about: the problem under the command's options, a solution, and the rules of its cases.

use std::path::Path;

use super::request::{Request, Subject};
use super::save;
use crate::config::CommandLine;
use crate::model::{Code, text};
use crate::plan::{problems_named, solution_named};
use crate::setter::{Result, Setup, add, infer, refuse};
use crate::suite::{Case, CaseRules, Problem, Suite};

pub struct Target {
    /// The problem comes first, and its first solution is the one to try.
    pub suite: Suite,
    /// For generated cases.
    pub rules: CaseRules,
    /// Whether the problem's input format was inferred just now.
    pub is_guessed: bool,
}

pub fn resolve(setup: Setup, suite: &Suite, request: &Request) -> Result<Target> {
    let problem = match request.subject {
        Subject::Problem { id, .. } => problem_named(setup, suite, id, request)?,
        Subject::Source { .. } => suite.problems[0].clone(),
    };
    if request.save {
        save::check(suite, &problem, request)?;
    }
    let helper = |path: &Path| {
        let among_cases = problem.folder.join(path);
        std::path::absolute(if among_cases.exists() && !path.exists() { &among_cases } else { path })
    };
    let top = CommandLine {
        generator: request.generator.map(helper).transpose()?,
        validator: request.validator.map(helper).transpose()?,
        ..setup.options.command_line()
    };
    let others = suite.problems.iter().filter(|other| other.id != problem.id).cloned();
    let problems = [problem.clone()].into_iter().chain(others).collect();
    let mut suite = Suite { problems, ..suite.clone() }.under(&top, true).into_owned();

    let problem = &suite.problems[0];
    let diagnostics = problem.fault.iter().chain(&problem.diagnostics).chain(&suite.diagnostics);
    if let Some(fault) = diagnostics.into_iter().find(|own| own.code == Code::BadSettings) {
        return refuse(&fault.message);
    }
    // A case that is saved into a group has to keep that group's rules.
    let group = request.name.and_then(|name| Some(name.rsplit_once('/')?.0));
    let is_in_group =
        |case: &&Case| group.is_some() && case.name.rsplit_once('/').map(|(own, _)| own) == group;
    let neighbour = problem.cases.iter().rfind(is_in_group).map(|case| case.name.as_str());
    let rules = rules_for(setup, problem, request.model().or(neighbour))?;
    let solution = match request.subject {
        Subject::Problem { solution, .. } => solution_named(&suite, problem, solution)?,
        Subject::Source { .. } => problem.solutions[0].clone(),
    };
    let reference = request.reference.map(|path| solution_named(&suite, problem, path)).transpose()?;
    let problem = &mut suite.problems[0];
    problem.solutions.insert(0, solution);
    if let Some(reference) = reference {
        problem.recipe.reference = Some(reference.source);
    }
    if problem.task.compares() {
        let Some(reference) = &problem.recipe.reference else {
            let id = &problem.id;
            return refuse(format!(
                "{id} has no reference; give --reference FILE, or set `reference` in its problem.toml"
            ));
        };
        if reference.entry == problem.solutions[0].source.entry {
            let label = &reference.label;
            setup.warn(&format!(
                "{label} is the reference itself, so no wrong answer can show; --reference names another"
            ));
        }
    }
    let is_guessed = choose_format(setup, problem, request, &rules)?;
    Ok(Target { suite, rules, is_guessed })
}

fn problem_named(setup: Setup, suite: &Suite, typed: &str, request: &Request) -> Result<Problem> {
    let (named, errors) = problems_named(suite, &[typed.to_owned()]);
    let unnamed: String = errors.into_iter().map(|error| error.message).collect();
    match named[..] {
        [problem] => Ok(problem.clone()),
        [] if request.generator.is_some() || request.input_format.is_some() => {
            let id = add::destination(suite, typed)?.0;
            if !suite.problems.is_empty() {
                setup.warn(&format!("{unnamed}\nthe default limits and comparison are used"));
            }
            Ok(suite.blank_problem(&id))
        }
        [] => refuse(unnamed),
        _ => {
            let ids = text::some_of(named.iter().map(|problem| &problem.id), 5);
            refuse(format!("`{typed}` names more than one problem: {ids}"))
        }
    }
}

/// Gives the problem the format that makes or shrinks its inputs, and says whether that is a guess.
fn choose_format(setup: Setup, problem: &mut Problem, request: &Request, rules: &CaseRules) -> Result<bool> {
    let recipe = &mut problem.recipe;
    if request.from.is_some() || request.input_format.is_some() && request.generator.is_none() {
        recipe.generator = None;
    }
    recipe.input_format = request.input_format.clone().or(recipe.input_format.take());
    let has_other_means =
        recipe.generator.is_some() || request.from.is_some() && !recipe.validators.is_empty();
    let is_alike = |case: &Case| {
        case.rules.judges_like(rules) && (request.like.is_none() || case.rules.validates_like(rules))
    };
    if let Some(format) = &problem.recipe.input_format {
        infer::warn_of_misfit(setup, format, problem.cases.iter().filter(|case| is_alike(case)));
        return Ok(false);
    } else if has_other_means {
        return Ok(false);
    }
    let guess = infer::guess(setup, problem, is_alike).map_err(|cause| {
        format!("{cause}\nor give --generator FILE, a program that is called as `generator SEED SIZE`")
    })?;
    let (cases, lines) = (text::count(guess.cases, "case"), guess.format.to_string());
    setup.note(&format!(
        "the input format, as a guess from {cases}:\n  {}\n",
        lines.trim_end().replace('\n', "\n  ")
    ));
    problem.recipe.input_format = Some(guess.format.into());
    Ok(true)
}

/// Those of the problem's cases. Where they differ, a guess could miss the very failure that `run` shows.
fn rules_for(setup: Setup, problem: &Problem, like: Option<&str>) -> Result<CaseRules> {
    let model: &Case = match (like, problem.cases.last()) {
        (Some(name), _) => problem.case_named(name)?,
        (None, None) => return Ok(problem.new_case.clone()),
        (None, Some(last)) => match problem.cases.iter().find(|case| !case.rules.judges_like(&last.rules)) {
            None => last,
            Some(other) => {
                return refuse(format!(
                    "the cases {} and {} differ in their arguments, their files or their validator's arguments, so it \
                     is open how to judge a new one; name a case with --like",
                    other.name, last.name
                ));
            }
        },
    };
    let differs = |case: &&Case| !case.rules.validates_like(&model.rules);
    if let (None, Some(other)) = (like, problem.cases.iter().find(differs)) {
        setup.warn(&format!(
            "the cases {0} and {1} differ in their input validator's arguments, and those of {1} are used; name \
             another case with --like",
            other.name, model.name
        ));
    }
    // A fault may be in its rules, such as a flag that the default validator lacks.
    match (&model.fault, model.rules == problem.new_case && model.answer.is_none()) {
        (Some(fault), false) => refuse(fault),
        _ => Ok(model.rules.clone()),
    }
}
