//! The one case that a user means by a word on the command line.

use std::path::Path;

use super::{Case, Problem};
use crate::config::{Glob, did_you_mean};
use crate::model::{RealPath, text};

impl Problem {
    /// By its name, by the path of its input, or by the end of its name.
    pub fn case_named(&self, typed: &str) -> Result<&Case, String> {
        let (glob, real) = (Glob::new(typed), Path::new(typed).real_path().ok());
        let called = |name: &str| self.cases.iter().find(|case| case.name == name);
        let lies_there =
            |case: &&Case| real.is_some() && case.input.path().and_then(|path| path.real_path().ok()) == real;
        let exact = called(glob.text())
            .or_else(|| self.cases.iter().find(lies_there))
            .or_else(|| called(glob.text().strip_suffix(".in")?));
        let matching: Vec<&Case> = self.cases.iter().filter(|case| glob.matches_end(&case.name)).collect();
        let names = || self.cases.iter().map(|case| case.name.as_str());
        match (exact, &matching[..]) {
            (Some(case), _) | (None, &[case]) => Ok(case),
            (None, []) => {
                let mut advice = did_you_mean(typed, names());
                if advice.is_empty() {
                    advice = format!("; there are {}", text::some_of(names(), 10));
                }
                Err(format!("{} has no case `{typed}`{advice}", self.id))
            }
            _ => {
                let names = text::some_of(matching.iter().map(|case| &case.name), 5);
                Err(format!("`{typed}` names more than one case: {names}"))
            }
        }
    }
}
