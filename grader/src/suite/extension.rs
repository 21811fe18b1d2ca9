//! What `add` extends. A repository with no settings must stay one, or its sources would no longer be graded.

use std::collections::BTreeMap;
use std::path::Path;

use super::Suite;
use super::shelf::is_case_folder;
use crate::config::{ConfigError, Pattern};

impl Suite {
    /// The project. A repository is seen as one whose problems are folders, each with a source and its cases.
    pub(crate) fn load_to_extend(folder: &Path) -> Result<Self, ConfigError> {
        let suite = Self::load_unfinished(folder)?;
        let graded = suite.clone().or_repository()?;
        if !graded.is_without_settings || graded.problems.is_empty() && graded.unanswered.is_empty() {
            return Ok(suite);
        }
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        let folders = graded.problems.iter().map(|problem| &problem.folder).filter(|own| is_case_folder(own));
        folders
            .filter_map(|own| own.file_name()?.to_str())
            .for_each(|name| *uses.entry(name).or_default() += 1);
        let usual = uses.into_iter().max_by_key(|&(_, count)| count).map_or("test", |(name, _)| name);
        let pattern = |below: &str| Pattern::parse(&format!("{{problem}}/{below}")).map_err(ConfigError::new);
        let mut project = suite.project;
        (project.testcases, project.solutions) = (pattern(usual)?, vec![pattern("main.*")?]);
        Ok(Self { current: suite.current, is_without_settings: true, ..Self::of_project(project)? })
    }
}
