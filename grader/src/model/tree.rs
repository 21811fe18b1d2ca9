//! A package's groups of cases, with the rule by which each adds up.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub root: Node,
    /// False when only the verdict comes from the tree, and the cases share 100 points equally.
    pub is_scored: bool,
    /// Whether a solution that is not accepted as a whole scores nothing.
    pub rejection_scores_nothing: bool,
    /// Whether a score outside a group's range is the judge's fault, and not only a warning.
    pub ranges_are_strict: bool,
    /// Whether a group is left unrun when a group that it requires has failed.
    pub skips_blocked: bool,
    /// The score of a perfect solution, where that is known.
    pub best: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    pub children: Vec<Child>,
    pub verdict: VerdictRule,
    pub total: Total,
    /// One accepted child makes the group accepted.
    pub any_is_enough: bool,
    /// The first child that is not accepted is the last that counts.
    pub stops: bool,
    /// Only the last child that was judged counts: ICPC's `ignore_sample`.
    pub last_only: bool,
    /// The arguments for the package's own grader, where that replaces the rules above but `stops`.
    pub custom: Option<Vec<String>>,
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
    pub requires: Vec<Requirement>,
    /// Whether reports give it a column.
    pub is_shown: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Child {
    Case(Leaf),
    Group(Node),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leaf {
    /// An index into the problem's cases.
    pub case: usize,
    /// Its score when it is accepted and the checker gives none.
    pub accepted: f64,
    pub rejected: f64,
}

/// Cases that must all be accepted for a group to score.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub name: String,
    pub cases: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every child is accepted, and otherwise none.
    AllOrNothing(f64),
}

impl Child {
    /// The indices of its cases, at any depth.
    pub fn cases(&self) -> Vec<usize> {
        match self {
            Self::Case(leaf) => vec![leaf.case],
            Self::Group(node) => node.cases(),
        }
    }
}

impl Node {
    /// The indices of its cases, at any depth.
    pub fn cases(&self) -> Vec<usize> {
        self.children.iter().flat_map(Child::cases).collect()
    }

    pub fn groups(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().filter_map(|child| match child {
            Child::Group(node) => Some(node),
            Child::Case(_) => None,
        })
    }

    /// Its score when every case is accepted and no checker or grader gives a score.
    pub fn plain_best(&self) -> f64 {
        let skipped = if self.last_only { self.children.len().saturating_sub(1) } else { 0 };
        let scores = self.children.iter().skip(skipped).map(|child| match child {
            Child::Case(leaf) => leaf.accepted,
            Child::Group(node) => node.plain_best(),
        });
        self.total.of(&scores.collect::<Vec<_>>(), true)
    }
}

impl Total {
    pub fn of(self, scores: &[f64], all_accepted: bool) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Average => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
            Self::AllOrNothing(points) if all_accepted => points,
            Self::AllOrNothing(_) => 0.0,
        }
    }
}
