use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The judgement of one case, or of a whole solution.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`
    #[serde(rename = "AC")]
    Accepted,
    /// `WA`
    #[serde(rename = "WA")]
    WrongAnswer,
    /// `TLE`
    #[serde(rename = "TLE")]
    TimeLimit,
    /// `MLE`
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// `OLE`
    #[serde(rename = "OLE")]
    OutputLimit,
    /// `RE`
    #[serde(rename = "RE")]
    RuntimeError,
    /// `CE`
    #[serde(rename = "CE")]
    CompileError,
    /// `PC`: a checker gave some of the points.
    #[serde(rename = "PC")]
    PartlyCorrect,
    /// `JE`: the judge's fault, never the solution's.
    #[serde(rename = "JE")]
    JudgeError,
    /// `SKIP`: not run.
    #[default]
    #[serde(rename = "SKIP")]
    Skipped,
}

impl Verdict {
    /// What a program that was built and run can earn on a case.
    pub(crate) const EARNED: [Self; 7] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::PartlyCorrect,
    ];

    /// The short name, such as `WA`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// The name in words, such as `wrong answer`.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    /// True for everything but `AC` and `SKIP`.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::PartlyCorrect => ("PC", "partly correct"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIP", "skipped"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}
