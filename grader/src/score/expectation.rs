//! Whether a solution did what it was meant to.

use super::mark::{Mark, Score};
use crate::model::{Among, Expectation, Overall, Rule, Verdict, rounded, text};

/// Why a solution that compiled did not do as expected. When cases were left out (`partial`), a
/// required failure that did not show is not held against it.
pub fn unmet(expectation: &Expectation, marks: &[Mark], score: &Score, partial: bool) -> Option<String> {
    match expectation {
        Expectation::Any => None,
        Expectation::CompileError => Some("expected CE, but it compiled".into()),
        Expectation::Rules(rules) => rules.iter().find_map(|rule| broken(rule, marks, score, partial)),
        Expectation::Overall(overall) => missed(overall, marks, score, partial),
    }
}

/// What is worth a warning about a solution that did as expected on all its cases.
pub fn remark(expectation: &Expectation, marks: &[Mark], score: &Score) -> Option<String> {
    let points = text::decimal(score.points, 6);
    let failed = marks.iter().find(|mark| mark.verdict.is_failure());
    let Expectation::Overall(Overall { is_perfect: Some(meant), .. }) = expectation else {
        let Expectation::Rules(rules) = expectation else { return None };
        let must_fail =
            |rule: &Rule| !rule.required.is_empty() && !rule.required.contains(&Verdict::Accepted);
        let has_everything = score.is_perfect.is_some() && score.max > 0.0 && score.points == score.max;
        return match failed {
            _ if rules.iter().any(|rule| rule.score.is_some()) => None,
            Some(mark) if has_everything && rules.iter().any(must_fail) => Some(format!(
                "is meant to fail, but has the full score of {points}, as case {} costs nothing",
                mark.name
            )),
            None if expectation.is_accepted() && score.is_perfect == Some(false) => {
                Some(format!("is meant to be accepted, but scores {points}, short of the full score"))
            }
            _ => None,
        };
    };
    match (meant, score.is_perfect, failed) {
        (false, Some(true), _) => Some(format!("has the full score of {points}; move it to accepted/")),
        (true, Some(false), _) => {
            Some(format!("scores {points}, short of the full score; move it to partially_accepted/"))
        }
        (true, _, Some(mark)) => {
            Some(format!("is accepted as a whole, but case {} is {}", mark.name, mark.verdict))
        }
        _ => None,
    }
}

fn missed(overall: &Overall, marks: &[Mark], score: &Score, partial: bool) -> Option<String> {
    let may_yet_hold = score.verdict == Verdict::Accepted || overall.is_perfect == Some(false);
    if overall.verdicts.contains(&score.verdict) || score.verdict == Verdict::Skipped {
        return None;
    }
    if let Some(rule) = &overall.otherwise {
        return broken(rule, marks, score, partial);
    }
    let cause = match marks.iter().find(|mark| mark.verdict == score.verdict && mark.verdict.is_failure()) {
        Some(mark) => format!("case {} is {}", mark.name, mark.verdict),
        None => format!("it is {}", score.verdict),
    };
    (!(partial && may_yet_hold)).then(|| format!("expected {}, but {cause}", either(&overall.verdicts)))
}

fn broken(rule: &Rule, marks: &[Mark], score: &Score, partial: bool) -> Option<String> {
    let cases = rule.cases(marks.len());
    let run: Vec<&Mark> =
        cases.iter().map(|&case| &marks[case]).filter(|mark| mark.verdict != Verdict::Skipped).collect();
    let expected = || describe_verdicts(rule);
    if let Some(mark) = run.iter().find(|mark| !rule.permitted.contains(&mark.verdict)) {
        return Some(format!("expected {}, but case {} is {}", expected(), mark.name, mark.verdict));
    }
    if partial {
        return None;
    }
    if let Some((lowest, highest)) = rule.score {
        let group = |name: &str| score.subtotals.iter().find(|(group, _)| group == name).map(|found| found.1);
        let points = rule.scope.as_ref().map_or(Some(score.points), |scope| group(&scope.name));
        if let Some(points) = points.filter(|points| !(rounded(lowest)..=rounded(highest)).contains(points)) {
            return Some(format!(
                "expected {}, but it is {}",
                describe_score(rule)?,
                text::decimal(points, 6)
            ));
        }
    }
    // A group that is skipped for a failed requirement counts as not accepted, in any way.
    if run.is_empty() && rule.required != [Verdict::Accepted] {
        return None;
    }
    if !rule.required.is_empty() && !run.iter().any(|mark| rule.required.contains(&mark.verdict)) {
        return Some(format!("expected {}, but no case gave that", expected()));
    }
    let lowest = run.iter().map(|mark| mark.fraction).fold(f64::INFINITY, f64::min);
    let most = if rule.among == Among::FirstWorst { 1 } else { run.len() };
    let worst: Vec<&&Mark> = run.iter().filter(|mark| mark.fraction == lowest).take(most).collect();
    if rule.among != Among::All && !worst.iter().any(|mark| rule.required.contains(&mark.verdict)) {
        let mark = worst.first()?;
        return Some(format!(
            "expected {}, but its worst case, {}, is {}",
            expected(),
            mark.name,
            mark.verdict
        ));
    }
    let message =
        rule.message.as_ref().filter(|text| !run.iter().any(|mark| mark.message.contains(*text)))?;
    Some(format!("expected the validator to say `{message}`{}, but it never did", describe_scope(rule)))
}

/// `AC`, `any`, `WA or TLE`.
pub fn describe(expectation: &Expectation) -> String {
    match expectation {
        Expectation::Any => "any".into(),
        Expectation::CompileError => "CE".into(),
        Expectation::Overall(Overall { is_perfect: Some(false), .. }) => "a partial score".into(),
        Expectation::Overall(overall) => either(&overall.verdicts),
        Expectation::Rules(rules) => {
            let mut parts: Vec<String> = Vec::new();
            for rule in rules {
                let is_open = rule.required.is_empty() && rule.permitted.len() == Verdict::EARNED.len();
                let verdicts = (!is_open).then(|| describe_verdicts(rule));
                let new = verdicts.into_iter().chain(describe_score(rule)).filter(|new| !parts.contains(new));
                parts.extend(new.collect::<Vec<_>>());
            }
            if parts.is_empty() { "any".into() } else { parts.join(" and ") }
        }
    }
}

fn describe_verdicts(rule: &Rule) -> String {
    either(if rule.required.is_empty() { &rule.permitted } else { &rule.required }) + &describe_scope(rule)
}

fn describe_score(rule: &Rule) -> Option<String> {
    let (lowest, highest) = rule.score?;
    let upper = if lowest == highest { String::new() } else { format!(" to {}", text::decimal(highest, 6)) };
    Some(format!("a score of {}{upper}{}", text::decimal(lowest, 6), describe_scope(rule)))
}

fn describe_scope(rule: &Rule) -> String {
    rule.scope.as_ref().map(|scope| format!(" on {}", scope.name)).unwrap_or_default()
}

fn either(named: &[Verdict]) -> String {
    use Verdict::*;
    let stands_in = |verdict: &Verdict| match verdict {
        PartlyCorrect => named.contains(&WrongAnswer),
        MemoryLimit => named.contains(&RuntimeError),
        OutputLimit => named.contains(&WrongAnswer) || named.contains(&RuntimeError),
        _ => false,
    };
    let codes = named.iter().filter(|verdict| !stands_in(verdict)).map(|verdict| verdict.code());
    codes.collect::<Vec<_>>().join(" or ")
}
