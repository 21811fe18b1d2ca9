//! Searching for a smallest input on which a solution fails.

mod bench;
mod counterexample;
mod request;
mod samples;
mod save;
mod schedule;
mod search;
mod tally;
mod target;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use counterexample::Counterexample;
pub use request::{Request, Subject};
pub use schedule::Draw;
pub use search::Origin;

use self::bench::{Bench, Programs};
use self::search::Search;
use self::tally::Tally;
use self::target::Target;
use super::{Result, Setup};
use crate::input_format::Format;
use crate::model::Limits;
use crate::suite::Suite;

const SHRINKING_TIME: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub struct Outcome {
    pub problem: String,
    pub solution: String,
    pub limits: Limits,
    pub runs: u64,
    pub tally: Tally,
    pub largest_size: u64,
    /// Without building and shrinking.
    pub searched_for: Duration,
    /// Where it stood in for the generator or the validator.
    pub input_format: Option<Arc<Format>>,
    pub is_guessed: bool,
    pub has_generator: bool,
    pub has_validator: bool,
    pub may_save: bool,
    pub found: Option<Counterexample>,
}

/// An interruption ends the search and is no error: what is known by then is returned.
pub fn stress(setup: Setup, project: &Suite, request: &Request) -> Result<Outcome> {
    let Target { suite, rules, is_guessed } = target::resolve(setup, project, request)?;
    let problem = &suite.problems[0];
    let (solution, recipe) = (&problem.solutions[0].source, &problem.recipe);
    let helpers = recipe.validators.iter().map(|helper| &helper.source);
    let sources = [solution].into_iter().chain(&recipe.generator).chain(&recipe.reference).chain(helpers);
    setup.open(&suite, sources.collect(), |runner| {
        let programs = Programs::build(setup, runner, problem, &problem.solutions[0])?;
        let jobs = (setup.options.jobs() as u64).min(request.runs.unwrap_or(u64::MAX));
        let benches = (0..jobs).map(|_| Bench::new(runner, &programs, &rules));
        let mut benches = benches.collect::<Result<Vec<_>>>()?;
        let mut search = Search::new(setup, &programs, &mut benches, is_guessed);
        let samples = samples::samples(&programs, &rules);
        samples::try_reference(&programs, search.bench(), &samples)?;
        let started_at = Instant::now();
        let mut hit = match request.from {
            Some(name) => Some(samples::failure_of(&programs, search.bench(), problem.case_named(name)?)?),
            None => unless_interrupted(setup, search.first_failure(request))?.flatten(),
        };
        if hit.is_none() {
            hit = unless_interrupted(setup, samples::first_failure(&programs, search.bench(), &samples))?
                .flatten();
        }
        if hit.as_ref().is_some_and(|hit| matches!(hit.origin, Origin::Case(_))) {
            search.count_case();
        }
        let mut outcome = Outcome {
            problem: problem.id.clone(),
            solution: solution.label.clone(),
            limits: programs.limits,
            runs: search.runs,
            tally: Tally::of(&search.trials),
            largest_size: search.largest_tried,
            searched_for: started_at.elapsed(),
            input_format: recipe
                .input_format
                .clone()
                .filter(|_| recipe.generator.is_none() || recipe.validators.is_empty()),
            is_guessed,
            has_generator: programs.generator.is_some(),
            has_validator: !programs.validators.is_empty(),
            may_save: !problem.conventions.is_read_only,
            found: None,
        };
        let Some(hit) = hit else {
            let generator = programs.generator.as_ref().map(|program| program.title.as_str());
            return outcome.tally.review(setup, &search.trials, generator).map(|()| outcome);
        };
        let deadline = Instant::now() + SHRINKING_TIME;
        let hit =
            unless_interrupted(setup, search.smaller(request.seed, &hit, deadline))?.flatten().unwrap_or(hit);
        let mut found = Counterexample::new(hit);
        let bench = &mut benches[0];
        if outcome.has_validator {
            unless_interrupted(setup, found.shrink(setup, &programs, bench, is_guessed, deadline))?;
        }
        unless_interrupted(setup, found.complete(setup, &programs, bench))?;
        found.saved = request.save.then(|| save::save(setup, project, problem, request, &found));
        outcome.found = Some(found);
        Ok(outcome)
    })
}

fn unless_interrupted<T>(setup: Setup, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(_) if setup.go_on().is_err() => Ok(None),
        outcome => outcome.map(Some),
    }
}
