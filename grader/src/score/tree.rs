//! Adding up a problem's groups.

use super::mark::{Mark, Score};
use crate::model::Verdict::{self, *};
use crate::model::{Child, GroupResult, Leaf, Node, Scoring, Total, VerdictOf, VerdictRule, rounded, text};

/// A problem's own program: from its arguments and the children's results to the group's result.
pub type GroupScorer<'a> = dyn FnMut(&[String], &[(Verdict, f64)]) -> Result<(Verdict, f64), String> + 'a;

const WORST_FIRST: [Verdict; 6] =
    [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer, PartlyCorrect];

/// Scores one solution from a mark for each of the problem's cases, in order.
pub fn score(scoring: &Scoring, marks: &[Mark], scorer: &mut GroupScorer) -> Score {
    let mut add_up = |node: &Node| {
        let score = Score { shares: vec![None; marks.len()], ..Score::default() };
        let mut sum = Sum { scoring, marks, scorer: &mut *scorer, score };
        let (verdict, points) = sum.group(node, false);
        Score { verdict, points: rounded(points), ..sum.score }
    };
    let mut score = add_up(&scoring.root);
    match &scoring.verdict {
        VerdictOf::FirstFailingCase => score.verdict = first_failure(marks),
        VerdictOf::Root => {}
        VerdictOf::Groups(groups) => {
            Score { verdict: score.verdict, fault: score.fault, .. } = add_up(groups)
        }
    }
    // A group that stops early must not hide a case that could not be judged.
    let hides_error =
        scoring.verdict != VerdictOf::FirstFailingCase && marks.iter().any(|mark| mark.verdict == JudgeError);
    if score.fault.is_some() || hides_error {
        score.verdict = JudgeError;
    }
    if scoring.rejection_scores_nothing && score.verdict.is_failure() {
        score.points = 0.0;
    }
    score.max = most(&scoring.root, score.points);
    score.is_perfect = scoring.best.map(|best| score.verdict == Accepted && rounded(best) == score.points);
    score
}

/// The score of a solution that ran on none of this many cases.
pub fn unrun(scoring: &Scoring, cases: usize) -> Score {
    score(scoring, &vec![Mark::default(); cases], &mut |_, _| Ok((Skipped, 0.0)))
}

/// `Skipped` when no case was run.
fn first_failure(marks: &[Mark]) -> Verdict {
    let mut verdicts = marks.iter().map(|mark| mark.verdict);
    let any_ran = verdicts.clone().any(|verdict| verdict != Skipped);
    verdicts.find(|verdict| verdict.is_failure()).unwrap_or(if any_ran { Accepted } else { Skipped })
}

/// Where nothing bounds a score, it is its own maximum.
fn most(node: &Node, earned: f64) -> f64 {
    rounded(node.highest.unwrap_or_else(|| node.plain_best().max(earned)))
}

struct Sum<'a, 'b> {
    scoring: &'a Scoring,
    marks: &'a [Mark<'a>],
    scorer: &'a mut GroupScorer<'b>,
    score: Score,
}

impl Sum<'_, '_> {
    /// `is_blocked`: a group above it lacks something that it requires.
    fn group(&mut self, node: &Node, is_blocked: bool) -> (Verdict, f64) {
        let marks = self.marks;
        let all_passed = |cases: &[usize]| cases.iter().all(|&case| marks[case].verdict == Accepted);
        let blocker = node.requires.iter().find(|required| !all_passed(&required.cases));
        let is_blocked = is_blocked || blocker.is_some();
        let mut results = Vec::new();
        let mut has_stopped = false;
        for child in &node.children {
            let result = match child {
                Child::Case(leaf) => self.case(leaf, node, is_blocked),
                Child::Group(inner) => self.group(inner, is_blocked),
            };
            if !has_stopped {
                results.push(result);
            }
            has_stopped |= node.stops && result.0.is_failure();
        }
        let (verdict, mut points) = self.combine(node, &results);
        if blocker.is_some() {
            points = 0.0;
        }
        self.check_range(node, verdict, rounded(points));
        self.score.subtotals.push((node.name.clone(), rounded(points)));
        if node.is_shown {
            let is_undecided = results.is_empty() || results.iter().any(|result| result.0 == Skipped);
            self.score.groups.push(GroupResult {
                name: node.name.clone(),
                verdict: if verdict == Accepted && is_undecided { Skipped } else { verdict },
                score: rounded(points),
                max_score: most(node, points),
                message: blocker
                    .map(|required| format!("requires {}, which did not pass", required.name))
                    .unwrap_or_default(),
            });
        }
        (verdict, points)
    }

    fn case(&mut self, leaf: &Leaf, parent: &Node, is_blocked: bool) -> (Verdict, f64) {
        let mark = &self.marks[leaf.case];
        let points = match (mark.verdict, mark.points) {
            (Accepted | PartlyCorrect, Some(points)) if self.scoring.takes_points => points,
            (Accepted | PartlyCorrect, _) => leaf.accepted * mark.fraction,
            _ => leaf.rejected,
        };
        if parent.total == Total::Sum && parent.custom.is_none() && leaf.accepted > 0.0 {
            // A case may be in several groups.
            let (earned, share) = self.score.shares[leaf.case].get_or_insert_default();
            *earned = rounded(*earned + if is_blocked { 0.0 } else { points });
            *share = rounded(*share + leaf.accepted.max(points));
        }
        (mark.verdict, points)
    }

    /// A case that was left out has no say in the verdict, and scores as a rejected one.
    fn combine(&mut self, node: &Node, results: &[(Verdict, f64)]) -> (Verdict, f64) {
        let judged: Vec<_> = results.iter().copied().filter(|result| result.0 != Skipped).collect();
        if judged.is_empty() {
            return (if results.is_empty() { Accepted } else { Skipped }, 0.0);
        }
        let has_error = judged.iter().any(|result| result.0 == JudgeError);
        match &node.custom {
            Some(_) if has_error => return (JudgeError, 0.0),
            Some(flags) => {
                return (self.scorer)(flags, &judged).unwrap_or_else(|cause| {
                    self.score.fault.get_or_insert(cause);
                    (JudgeError, 0.0)
                });
            }
            None => {}
        }
        let (results, judged) = match node.last_only {
            true => (&results[results.len() - 1..], &judged[judged.len() - 1..]),
            false => (results, &judged[..]),
        };
        let has = |verdict: &Verdict| judged.iter().any(|result| result.0 == *verdict);
        let failure = match node.verdict {
            _ if has_error => Some(JudgeError),
            _ if node.any_is_enough && has(&Accepted) => None,
            VerdictRule::AlwaysAccept => None,
            VerdictRule::FirstError => judged.iter().map(|result| result.0).find(|each| each.is_failure()),
            VerdictRule::WorstError => WORST_FIRST.into_iter().find(has),
        };
        let scores: Vec<f64> = results.iter().map(|result| result.1).collect();
        let all_accepted = results.iter().all(|result| result.0 == Accepted);
        (failure.unwrap_or(Accepted), node.total.of(&scores, all_accepted))
    }

    fn check_range(&mut self, node: &Node, verdict: Verdict, points: f64) {
        let (lowest, highest) =
            (node.lowest.unwrap_or(f64::NEG_INFINITY), node.highest.unwrap_or(f64::INFINITY));
        let counts = self.scoring.ranges_are_strict || verdict == Accepted;
        if !counts || (lowest..=rounded(highest)).contains(&points) {
            return;
        }
        let (side, bound) = if points < lowest { ("below", lowest) } else { ("above", highest) };
        let [points, bound] = [points, bound].map(|number| text::decimal(number, 6));
        let cause = format!("scores {points} in {}, {side} the bound of {bound}", node.name);
        match self.scoring.ranges_are_strict {
            true => self.score.fault = self.score.fault.take().or(Some(cause)),
            false => self.score.warnings.push(cause),
        }
    }
}
