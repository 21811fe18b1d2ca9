//! Adding up a package's groups.

use super::{Mark, Score, equal_shares, rounded};
use crate::model::Verdict::{self, *};
use crate::model::{Child, GroupResult, Leaf, Node, Total, Tree, VerdictRule, text};

/// A package's own grader: from its arguments and the children's results to the group's result.
pub type Grader<'a> = dyn FnMut(&[String], &[(Verdict, f64)]) -> Result<(Verdict, f64), String> + 'a;

const WORST_FIRST: [Verdict; 6] =
    [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer, PartlyCorrect];

pub fn score(tree: &Tree, marks: &[Mark], grader: &mut Grader) -> Score {
    let score = Score { shares: vec![None; marks.len()], ..Score::default() };
    let mut sum = Sum { tree, marks, grader, score };
    let (mut verdict, mut points) = sum.group(&tree.root);
    let mut score = sum.score;
    if score.fault.is_some() || marks.iter().any(|mark| mark.verdict == JudgeError) {
        verdict = JudgeError;
    }
    if !tree.is_scored {
        return Score { verdict, fault: score.fault, ..equal_shares(marks) };
    }
    if tree.rejection_scores_nothing && verdict.is_failure() {
        points = 0.0;
    }
    (score.verdict, score.points) = (verdict, rounded(points));
    score.max = most(&tree.root, score.points);
    score.is_perfect = tree.best.map(|best| verdict == Accepted && rounded(best) == score.points);
    score
}

/// Where nothing bounds a score, it is its own maximum.
fn most(node: &Node, earned: f64) -> f64 {
    rounded(node.highest.unwrap_or_else(|| node.plain_best().max(earned)))
}

struct Sum<'a, 'b> {
    tree: &'a Tree,
    marks: &'a [Mark<'a>],
    grader: &'a mut Grader<'b>,
    score: Score,
}

impl Sum<'_, '_> {
    fn group(&mut self, node: &Node) -> (Verdict, f64) {
        let mut results = Vec::new();
        let mut has_stopped = false;
        for child in &node.children {
            let result = match child {
                Child::Case(leaf) => self.case(leaf, node),
                Child::Group(inner) => self.group(inner),
            };
            if !has_stopped {
                results.push(result);
            }
            has_stopped |= node.stops && result.0.is_failure();
        }
        let (verdict, mut points) = self.combine(node, &results);

        let passed = |case: &usize| self.marks[*case].verdict == Accepted;
        let blocker = node.requires.iter().find(|required| !required.cases.iter().all(passed));
        if blocker.is_some() {
            points = 0.0;
            for case in node.cases() {
                self.score.shares[case] = self.score.shares[case].map(|(_, share)| (0.0, share));
            }
        }
        self.check_range(node, verdict, rounded(points));
        self.score.subtotals.push((node.name.clone(), rounded(points)));
        if node.is_shown {
            self.score.groups.push(GroupResult {
                name: node.name.clone(),
                verdict,
                score: rounded(points),
                max_score: most(node, points),
                message: blocker
                    .map(|required| format!("requires {}, which did not pass", required.name))
                    .unwrap_or_default(),
            });
        }
        (verdict, points)
    }

    fn case(&mut self, leaf: &Leaf, parent: &Node) -> (Verdict, f64) {
        let mark = &self.marks[leaf.case];
        let points = match mark.verdict {
            Accepted | PartlyCorrect => mark.points.unwrap_or(leaf.accepted * mark.fraction),
            _ => leaf.rejected,
        };
        if parent.total == Total::Sum && parent.custom.is_none() && leaf.accepted > 0.0 {
            self.score.shares[leaf.case] = Some((rounded(points), rounded(leaf.accepted.max(points))));
        }
        (mark.verdict, points)
    }

    /// A case that was left out has no say in the verdict, and scores as a rejected one.
    fn combine(&mut self, node: &Node, results: &[(Verdict, f64)]) -> (Verdict, f64) {
        let judged: Vec<_> = results.iter().copied().filter(|result| result.0 != Skipped).collect();
        if judged.is_empty() {
            return (if results.is_empty() { Accepted } else { Skipped }, 0.0);
        }
        if judged.iter().any(|result| result.0 == JudgeError) {
            return (JudgeError, 0.0);
        }
        if let Some(flags) = &node.custom {
            return (self.grader)(flags, &judged).unwrap_or_else(|cause| {
                self.score.fault.get_or_insert(cause);
                (JudgeError, 0.0)
            });
        }
        let (results, judged) = match node.last_only {
            true => (&results[results.len() - 1..], &judged[judged.len() - 1..]),
            false => (results, &judged[..]),
        };
        let has = |verdict: &Verdict| judged.iter().any(|result| result.0 == *verdict);
        let failure = match node.verdict {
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
        let counts = self.tree.ranges_are_strict || verdict == Accepted;
        if !self.tree.is_scored || !counts || (lowest..=rounded(highest)).contains(&points) {
            return;
        }
        let (side, bound) = if points < lowest { ("below", lowest) } else { ("above", highest) };
        let [points, bound] = [points, bound].map(|number| text::decimal(number, 6));
        let cause = format!("scores {points} in {}, {side} the bound of {bound}", node.name);
        match self.tree.ranges_are_strict {
            true => self.score.fault = self.score.fault.take().or(Some(cause)),
            false => self.score.warnings.push(cause),
        }
    }
}
