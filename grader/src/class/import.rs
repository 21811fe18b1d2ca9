//! `class import`: from downloads to one folder for each student.

use std::path::{Path, PathBuf};

use super::download::Download;
use super::enrolling::{Arrival, Class};
use super::error::{ClassError, Outcome, Result, refuse, save};
use super::layout::Layout;
use super::platforms::{self, Handin, Sorted};
use super::roster::Roster;
use super::unpack::Stage;
use super::{assignment, patterns};
use crate::config::did_you_mean;
use crate::model::text::{count, some_of};
use crate::model::{CoursePlatform, RealPath};
use crate::process::Cancel;
use crate::suite::{Receipt, Register, SUBMISSIONS, Suite};

pub struct Import<'a> {
    pub downloads: &'a [PathBuf],
    /// The problem that everything in them is for.
    pub problem: Option<&'a str>,
    pub is_by_folders: bool,
    pub roster: Option<&'a Path>,
    pub cancel: &'a Cancel,
}

impl Import<'_> {
    /// Every download is read to its end before anything in the project changes.
    pub fn run(&self, suite: &Suite) -> Result<Outcome> {
        let project = &suite.project;
        let problems: Vec<&str> = suite.problems.iter().map(|problem| problem.id.as_str()).collect();
        let only = match (self.problem, &problems[..]) {
            (_, []) => {
                return refuse(
                    "this project has no problem yet, so nothing can be sorted; add one with `grader add`",
                );
            }
            (Some(id), _) if !problems.contains(&id) => {
                return refuse(format!(
                    "there is no problem `{id}`{}",
                    did_you_mean(id, problems.iter().copied())
                ));
            }
            (None, [id]) => Some(*id),
            (named, _) => named,
        };
        let top = project.root.join(SUBMISSIONS);
        if suite.problems.iter().any(|problem| problem.folder == project.root) {
            return refuse(
                "a package has its own submissions/; move it to testcases/ of a new folder, and import there",
            );
        }
        let mut register = Register::read(&project.root)?;
        let roster = self.roster.map(Roster::read).transpose()?;
        let beside = top.real_path().unwrap_or(project.root.clone());
        let staging = tempfile::tempdir_in(&beside).map_err(ClassError::at("write in", &beside))?;
        let (mut stage, layout) = (Stage::new(staging.path()), Layout { only, problems: &problems });
        let (mut outcome, mut arrivals) = (Outcome::default(), Vec::<Arrival>::new());
        for path in self.downloads {
            if path
                .real_path()
                .is_ok_and(|real| top.starts_with(&real) || real.starts_with(&top) && real.is_dir())
            {
                return refuse(format!(
                    "{} is where the class is imported to; move the download out of {SUBMISSIONS}/",
                    path.display()
                ));
            }
            let mut arrived = self.unpack(path, &mut stage, &layout, &mut outcome)?;
            if only.is_none() {
                let recorded = register.students.values().flat_map(|student| &student.handins);
                let earlier: Vec<_> =
                    recorded.chain(arrivals.iter().map(|arrival| &arrival.receipt)).collect();
                assignment::tell_from_names(&mut arrived, &earlier, &layout)
                    .or_else(|cause| refuse(format!("{}: {cause}", path.display())))?;
            }
            arrivals.extend(arrived);
        }

        let mut class = Class::new(&top, &mut register);
        let placed = arrivals.into_iter().try_for_each(|arrival| class.receive(arrival, &mut outcome));
        let Class { new, changed, same, .. } = class;
        let absent = roster.map_or(Ok(Vec::new()), |roster| roster.absent(&register));
        let absent = absent.unwrap_or_else(|error| {
            outcome.faults.push(error.0);
            Vec::new()
        });
        let (mut class, absences) = (Class::new(&top, &mut register), absent.len());
        absent.into_iter().for_each(|identity| _ = class.enrol(identity));
        // What is in place has to be on record, even after a failure.
        save(&project.root.join(Register::label()), |out| Ok(serde_json::to_writer_pretty(out, &register)?))?;
        placed?;
        outcome.summary.push(format!("{SUBMISSIONS}/: {new} new, {changed} changed, {same} unchanged"));
        if self.roster.is_some() {
            outcome
                .summary
                .push(format!("{} on the roster added, with nothing handed in", count(absences, "student")));
        }
        let added = patterns::add_missing(project, only.unwrap_or(problems[0]), only.is_some())?;
        outcome
            .summary
            .extend(added.iter().map(|pattern| format!("judge.toml: added \"{pattern}\" to `solutions`")));
        Ok(outcome)
    }

    fn unpack(
        &self,
        path: &Path,
        stage: &mut Stage,
        layout: &Layout,
        outcome: &mut Outcome,
    ) -> Result<Vec<Arrival>> {
        let mut download = Download::open(path)?;
        let Sorted { platform, handins, earlier_attempts, strays } =
            platforms::sort_out(&mut download, self.is_by_folders)?;
        let earlier = match earlier_attempts {
            0 => String::new(),
            earlier => format!(", without {}", count(earlier, "earlier attempt")),
        };
        outcome.summary.push(format!(
            "{}: {} from {platform:?}{earlier}",
            path.display(),
            count(handins.len(), "student")
        ));
        if !strays.is_empty() {
            outcome.faults.push(format!(
                "{}: no student's name is on {}",
                path.display(),
                some_of(&strays, 10)
            ));
        }
        let mut arrivals = Vec::new();
        for Handin { identity, time, is_late, feedback_name, files, .. } in handins {
            if self.cancel.is_set() {
                return refuse("interrupted; nothing was imported");
            }
            let (mut unpacked, mut troubles) = stage.student(&mut download, &files)?;
            if platform == CoursePlatform::Canvas {
                layout.undo_renaming(&mut unpacked);
            }
            let files = layout.arrange(unpacked, &mut troubles);
            let digests = files.iter().map(|(name, file)| (name.clone(), file.digest.clone())).collect();
            let problems = layout.only.into_iter().map(String::from).collect();
            let receipt =
                Receipt { problems, time, is_late, feedback_name, files: digests, ..Receipt::default() };
            arrivals.push(Arrival { identity, receipt, files, troubles });
        }
        Ok(arrivals)
    }
}
