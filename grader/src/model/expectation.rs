use super::Verdict::{self, *};

/// What a solution is meant to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// Anything goes, even a compile error.
    Any,
    /// It does not compile.
    CompileError,
    /// It compiles, and every rule holds.
    Rules(Vec<Rule>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless there are none.
    pub required: Vec<Verdict>,
}

impl Expectation {
    pub fn accepted() -> Self {
        Self::some_case_gets(&[])
    }

    /// Some case gets one of these verdicts, and the others AC.
    pub fn some_case_gets(verdicts: &[Verdict]) -> Self {
        let permitted = [&[Accepted], verdicts].concat();
        Self::Rules(vec![Rule { permitted, required: verdicts.to_vec() }])
    }

    /// The meaning of a verdict folder. ICPC's rules know no MLE or OLE: the first counts as a
    /// run-time error, the second as that or as a wrong answer.
    pub fn of_folder(name: &str) -> Option<Self> {
        let verdicts: &[Verdict] = match name.to_ascii_lowercase().as_str() {
            "accepted" => &[],
            "wrong_answer" => &[WrongAnswer, PartlyCorrect, OutputLimit],
            "time_limit_exceeded" => &[TimeLimit],
            "memory_limit_exceeded" => &[MemoryLimit],
            "run_time_error" => &[RuntimeError, MemoryLimit, OutputLimit],
            "brute_force" => &[TimeLimit, RuntimeError, MemoryLimit, OutputLimit],
            "rejected" => &Verdict::EARNED[1..],
            _ => return None,
        };
        Some(Self::some_case_gets(verdicts))
    }

    /// Whether some case is meant to run out of time.
    pub fn is_slow(&self) -> bool {
        matches!(self, Self::Rules(rules) if rules.iter().any(|rule| rule.required.contains(&TimeLimit)))
    }
}
