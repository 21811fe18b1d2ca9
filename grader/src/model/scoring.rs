/// How the results of a problem's cases become a score.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scoring {
    /// 100 points, shared equally among the cases.
    #[default]
    Equal,
    /// Cases outside every group are worth nothing.
    Groups(Vec<Group>),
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
