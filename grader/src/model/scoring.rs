use super::Tree;

/// How the results of a problem's cases become a score.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scoring {
    /// 100 points, shared equally among the cases.
    #[default]
    Equal,
    /// Cases outside every group are worth nothing.
    Groups(Vec<Group>),
    /// A package's own rules.
    Tree(Tree),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: GroupScoring,
    /// Indices into the problem's cases.
    pub cases: Vec<usize>,
    /// Indices of the groups that must pass, directly or through another.
    pub requires: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroupScoring {
    /// The points times the lowest fraction earned on a case.
    #[default]
    All,
    /// Each case has an equal share.
    Each,
}

/// What a number from a checker means for a case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// It is the share of the case that was earned, this being the whole. Less than that is PC.
    Share(f64),
    /// `Share(1.0)`.
    #[default]
    Fraction,
    /// Legacy ICPC without custom scores: it means nothing.
    Unscored,
    /// Legacy ICPC with custom scores: it is the case's score, and must be given.
    Free,
    /// ICPC 2025-09, in a pass-fail group or problem: none may be given.
    Forbidden,
    /// ICPC 2025-09: it is the case's score, up to this maximum, or a multiplier of the maximum.
    Bounded(f64),
    /// ICPC 2025-09: it is the case's score, must be given, and is not negative.
    Unbounded,
}
