//! Whether a solution did what it was meant to.

use super::Mark;
use crate::model::{Expectation, Rule, Verdict};

/// Why a solution that compiled did not do as expected. When cases were left out (`partial`), a
/// required failure that did not show is not held against it.
pub fn unmet(expectation: &Expectation, marks: &[Mark], partial: bool) -> Option<String> {
    match expectation {
        Expectation::Any => None,
        Expectation::CompileError => Some("expected CE, but it compiled".into()),
        Expectation::Rules(rules) => rules.iter().find_map(|rule| broken(rule, marks, partial)),
    }
}

fn broken(rule: &Rule, marks: &[Mark], partial: bool) -> Option<String> {
    let mut run = marks.iter().filter(|mark| mark.verdict != Verdict::Skipped);
    if let Some(mark) = run.clone().find(|mark| !rule.permitted.contains(&mark.verdict)) {
        return Some(format!("expected {}, but case {} is {}", describe_rule(rule), mark.name, mark.verdict));
    }
    let shown = rule.required.is_empty() || run.any(|mark| rule.required.contains(&mark.verdict));
    (!shown && !partial).then(|| format!("expected {}, but no case gave that", describe_rule(rule)))
}

/// `AC`, `any`, `WA or TLE`.
pub fn describe(expectation: &Expectation) -> String {
    match expectation {
        Expectation::Any => "any".into(),
        Expectation::CompileError => "CE".into(),
        Expectation::Rules(rules) => rules.iter().map(describe_rule).collect::<Vec<_>>().join(" and "),
    }
}

fn describe_rule(rule: &Rule) -> String {
    use Verdict::*;
    let named = if rule.required.is_empty() { &rule.permitted } else { &rule.required };
    let stands_in = |verdict: &Verdict| match verdict {
        PartlyCorrect => named.contains(&WrongAnswer),
        MemoryLimit => named.contains(&RuntimeError),
        OutputLimit => named.contains(&WrongAnswer) || named.contains(&RuntimeError),
        _ => false,
    };
    named
        .iter()
        .filter(|verdict| !stands_in(verdict))
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}
