//! Subtasks, as `groups` in the settings declares them.

use super::{Mark, Score, first_failure, rounded};
use crate::model::{Group, GroupResult, GroupScoring, Verdict};

pub fn score(groups: &[Group], marks: &[Mark]) -> Score {
    let passed = |group: &Group| group.cases.iter().all(|&case| marks[case].verdict == Verdict::Accepted);
    let mut shares = vec![None; marks.len()];
    let mut results = Vec::new();
    for group in groups {
        let blocker = group.requires.iter().map(|&index| &groups[index]).find(|required| !passed(required));
        let fraction = |case: usize| if blocker.is_some() { 0.0 } else { marks[case].fraction };
        let fractions = group.cases.iter().map(|&case| fraction(case));
        let earned = match group.scoring {
            GroupScoring::All => group.points * fractions.reduce(f64::min).unwrap_or(0.0),
            GroupScoring::Each => {
                let share = group.points / group.cases.len().max(1) as f64;
                for &case in &group.cases {
                    let (got, most) = shares[case].unwrap_or((0.0, 0.0));
                    shares[case] = Some((rounded(got + share * fraction(case)), rounded(most + share)));
                }
                share * fractions.sum::<f64>()
            }
        };
        let verdict = match first_failure(group.cases.iter().map(|&case| &marks[case])) {
            Verdict::Accepted if !passed(group) => Verdict::Skipped,
            verdict => verdict,
        };
        results.push(GroupResult {
            name: group.name.clone(),
            verdict,
            score: rounded(earned),
            max_score: group.points,
            message: blocker
                .map(|required| format!("requires {}, which did not pass", required.name))
                .unwrap_or_default(),
        });
    }
    Score {
        verdict: first_failure(marks),
        points: rounded(results.iter().map(|group| group.score).sum()),
        max: rounded(groups.iter().map(|group| group.points).sum()),
        groups: results,
        shares,
        ..Score::default()
    }
}
