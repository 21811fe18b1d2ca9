//! Deciding what each matched file is: whose solution to which problem, a part of one, or none.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file_kind::FileKind;
use super::harness::Gathering;
use super::members::Code;
use super::recognise::{Place, Tree};
use super::roster::{self, Roster};
use super::solutions::{Candidate, Search};
use super::source::is_built_beside;
use super::source::stays_within;
use super::{ReadScope, Solution, Source, reading, whole_folder};
use crate::config::{Capture, Pattern, Project};
use crate::model::{Diagnostic, Expectation, RealPath};

#[derive(Default)]
pub struct Assignment<'a> {
    /// By the problem's id.
    pub solutions: HashMap<String, Vec<Solution>>,
    pub roster: Roster,
    pub leftovers: Vec<Leftover<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A file that is neither a solution nor a part of one.
pub struct Leftover<'a> {
    pub candidate: &'a Candidate,
    /// The problems that a pattern reads in its name.
    pub problems: Vec<String>,
    pub reason: Reason<'a>,
}

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// It is no program, or is for no one problem.
    Unmatched,
    LinksOut,
    /// An executable, whose author also has a source for the problem.
    Superseded,
    /// A binary, which may have been built from this file that is not graded.
    MaybeBuiltFrom(&'a Candidate),
}

/// The files of one problem that lie in one folder, and so may make a program together.
type Group<'a> = Vec<(&'a Candidate, &'a Capture)>;

/// Gives each program to its problem. `is_other` picks out files that have another job.
pub fn assign<'a>(
    project: &Project,
    search: &'a Search,
    ids: &[&str],
    gatherings: &HashMap<&str, Gathering>,
    is_other: impl Fn(&Path) -> bool,
) -> Assignment<'a> {
    let mut spellings: HashMap<String, &str> = ids.iter().map(|id| (id.to_lowercase(), *id)).collect();
    spellings.extend(ids.iter().map(|id| (id.to_string(), *id)));
    let problem_of = |name: &str, capture: &Capture| {
        let written = &name[capture.problem.clone()?];
        spellings.get(written).or_else(|| spellings.get(&written.to_lowercase())).copied()
    };
    let mut assignment = Assignment::default();
    let mut groups: BTreeMap<(&str, &Path), Group> = BTreeMap::new();
    for candidate in
        search.candidates.iter().filter(|own| !is_other(&own.path) && !is_built_beside(project, &own.path))
    {
        let name = &candidate.name;
        let known =
            candidate.captures.iter().filter_map(|capture| Some((problem_of(name, capture)?, capture)));
        let readings = reading::best(name, without_false_authors(project, candidate, known.collect()));
        let is_built =
            |id| gatherings[id] == Gathering::ByFolder && whole_folder::may_be_built(project, candidate);
        match readings[..] {
            [(id, capture)] if candidate.source.is_some() || is_built(id) => {
                if let Some(author) = &capture.author {
                    assignment.roster.enrol(name, capture, candidate.holder(author.end), Some(id));
                }
                groups.entry((id, top_of(candidate, capture))).or_default().push((candidate, capture));
            }
            _ => {
                let problems = readings.iter().map(|(id, _)| id.to_string()).collect();
                assignment.leftovers.push(Leftover { candidate, problems, reason: Reason::Unmatched });
            }
        }
    }
    let is_real =
        |name: &str, capture: &Capture| capture.problem.is_none() || problem_of(name, capture).is_some();
    for (name, capture, folder) in &search.author_folders {
        if is_real(name, capture) && roster::could_be_a_student(project, folder) && !is_other(folder) {
            assignment.roster.enrol(name, capture, folder, None);
        }
    }
    assignment.enrol_owners_of_ungraded(project, search, |name, capture| problem_of(name, capture).is_some());
    assignment.diagnostics = assignment.roster.check(project);

    let mut parts = HashSet::new();
    for ((id, top), group) in groups {
        parts.extend(assignment.add_programs(project, search, (id, gatherings[id]), top, group));
    }
    assignment.leftovers.retain(|left| {
        !matches!(left.reason, Reason::Unmatched)
            || !left.candidate.path.ancestors().any(|path| parts.contains(path))
    });
    assignment.drop_stale_executables(project, search);
    assignment
}

/// Leaves out the readings that take the teacher's own folder for a student's.
fn without_false_authors<'a, 'b>(
    project: &Project,
    candidate: &Candidate,
    mut readings: Vec<(&'b str, &'a Capture)>,
) -> Vec<(&'b str, &'a Capture)> {
    let is_teachers_too = readings.iter().any(|(_, capture)| capture.author.is_none());
    readings.retain(|(_, capture)| {
        capture.author.as_ref().is_none_or(|author| {
            let has_teachers_name =
                is_teachers_too && roster::is_teachers_name(&candidate.name[author.clone()]);
            !has_teachers_name && !roster::is_the_projects(project, candidate.holder(author.end))
        })
    });
    readings
}

/// The problem's own folder, or else the author's, or else the file itself.
fn top_of<'a>(candidate: &'a Candidate, capture: &Capture) -> &'a Path {
    let placed = [&capture.problem, &capture.author].into_iter().flatten().map(|range| range.end).max();
    match (candidate.holder(placed.unwrap_or(0)), &capture.author) {
        (file, Some(author)) if file == candidate.path => candidate.holder(author.end),
        (top, _) => top,
    }
}

impl<'a> Assignment<'a> {
    /// Where students' files lie side by side, one who handed in nothing that can be graded still gets a row.
    fn enrol_owners_of_ungraded(
        &mut self,
        project: &Project,
        search: &Search,
        names_a_problem: impl Fn(&str, &Capture) -> bool,
    ) {
        let patterns: Vec<Pattern> = project.solutions.iter().filter_map(roster::author_files).collect();
        let leftovers = self.leftovers.iter().map(|left| (left.candidate, false));
        for (candidate, is_ignored) in leftovers.chain(search.ignored.iter().map(|file| (file, true))) {
            let Candidate { name, path, .. } = candidate;
            let wider: Vec<Capture> = patterns.iter().flat_map(|pattern| pattern.captures(name)).collect();
            let own = candidate
                .captures
                .iter()
                .chain(&wider)
                .filter_map(|capture| Some((capture.author.as_ref()?, capture)));
            let own = own.filter(|(author, _)| candidate.holder(author.end) == path);
            let likeliest =
                own.min_by_key(|(author, capture)| (!names_a_problem(name, capture), author.start));
            let Some((author, capture)) = likeliest.filter(|_| self.roster.owner(path).is_none()) else {
                continue;
            };
            let id = reading::student_id(name, author, None);
            let is_from_platform = id.as_ref().is_some_and(|id| id.prefix_end.is_some());
            // `ignore` also serves to leave out the teacher's files, and one of two that may be namesakes'.
            if is_ignored
                && !is_from_platform
                && (id.is_none() && !names_a_problem(name, capture) || self.roster.has(&name[author.clone()]))
            {
                continue;
            }
            let is_work = candidate.source.is_some()
                || candidate.defect.is_some()
                || is_from_platform
                || match FileKind::of(project, path) {
                    // Canvas saves a text entry as `NAME_ID_text.html`.
                    FileKind::Notes => {
                        names_a_problem(name, capture) || name.ends_with(".html") && id.is_some()
                    }
                    kind => kind != FileKind::Other,
                };
            if is_work && roster::could_be_a_student(project, path) {
                self.roster.enrol(name, capture, path, None);
            }
        }
    }

    /// Returns the files and folders that are parts of those programs.
    fn add_programs(
        &mut self,
        project: &Project,
        search: &'a Search,
        (id, gathering): (&str, Gathering),
        top: &'a Path,
        group: Group<'a>,
    ) -> Vec<PathBuf> {
        let (first, capture) = group[0];
        let owner = capture.author.as_ref().and(self.roster.owner(&first.path));
        let owner = owner.map(|(own, author)| (own.to_owned(), author.to_owned()));
        let is_own = |path: &Path| {
            owner.as_ref().is_none_or(|(own, _)| stays_within(path, own) && !leads_into(&project.root, own))
        };
        let (group, links): (Group, Group) =
            group.into_iter().partition(|(candidate, _)| is_own(&candidate.path));
        let problems = vec![id.to_owned()];
        self.leftovers.extend(links.iter().map(|(candidate, _)| Leftover {
            candidate,
            problems: problems.clone(),
            reason: Reason::LinksOut,
        }));

        let names_the_problem =
            capture.problem.as_ref().is_some_and(|problem| first.holder(problem.end) != first.path);
        let place = match &owner {
            None => Place::Solutions,
            Some(_) if names_the_problem => Place::Assignment(id.rsplit('/').next().unwrap_or(id)),
            Some(_) => Place::Student,
        };
        let read_scope = owner.as_ref().map_or(ReadScope::Project, |(own, _)| ReadScope::Own(own.clone()));
        let alone = group.iter().filter_map(|(candidate, _)| candidate.source.clone());
        let alone: Vec<Source> =
            alone.map(|source| Source { read_scope: read_scope.clone(), ..source }).collect();
        let offered: Vec<&Source> = alone.iter().filter(|source| !source.is_support()).collect();
        // Where a student's folder holds every problem, most solutions need no look at the rest. Other
        // compilers than those with headers find the classes beside a source themselves.
        let asks_for_more =
            |source: &&Source| Code::new(project, top, &source.path).is_some_and(|code| code.asks_for_more());
        let has_company = top != first.path && (place != Place::Student || offered.iter().any(asks_for_more));
        let code =
            has_company.then(|| search.code_below(top)).into_iter().flatten().filter(|file| is_own(file));
        let tree = Tree::new(project, top, code);
        let files: Vec<&Candidate> = group.iter().map(|(candidate, _)| *candidate).collect();
        let is_whole = gathering == Gathering::ByFolder
            || gathering == Gathering::AroundDriver
                && matches!(place, Place::Assignment(_))
                && whole_folder::are_parts(project, top, &files);
        let (programs, parts) = match is_whole {
            false => tree.programs(&offered, place),
            true => {
                let programs = whole_folder::programs(project, top, &files, &read_scope);
                // A student's own folder also holds their work on other problems.
                let is_home = |folder: &&Path| {
                    place != Place::Student && programs.iter().any(|program| program.path == *folder)
                };
                let homes = files.iter().flat_map(|file| file.path.ancestors().filter(is_home)).collect();
                (programs, homes)
            }
        };

        let by_path: HashMap<&Path, (&Candidate, &Capture)> =
            group.iter().map(|pair| (&*pair.0.path, *pair)).collect();
        for source in programs {
            let (candidate, capture) = by_path[&*source.entry];
            let otherwise = if owner.is_some() { Expectation::Any } else { Expectation::accepted() };
            let expectation = by_folder(candidate, capture, &source).unwrap_or(otherwise);
            let author = owner.as_ref().map(|(_, author)| author.clone());
            self.solutions.entry(id.to_owned()).or_default().push(Solution::new(source, author, expectation));
        }
        parts.into_iter().map(Path::to_owned).collect()
    }

    /// What a student's own compiler left may be of any earlier version of the source.
    fn drop_stale_executables(&mut self, project: &Project, search: &'a Search) {
        let mut stale = HashMap::new();
        for (id, solutions) in &mut self.solutions {
            let sources = solutions.iter().filter(|solution| solution.source.language.is_some());
            let authors: HashSet<String> = sources.filter_map(|solution| solution.author.clone()).collect();
            solutions.retain(|Solution { source, author, .. }| {
                if source.path != source.entry {
                    return true;
                }
                let (None, Some(author)) = (&source.language, author) else { return true };
                let may_be_its_source = |left: &&Leftover| {
                    self.roster.owner(&left.candidate.path).is_some_and(|(_, owner)| owner == author)
                        && (left.problems.is_empty() || left.problems.contains(id))
                        && may_be_a_source(project, left.candidate)
                };
                let reason = if authors.contains(author) {
                    Some(Reason::Superseded)
                } else if is_script(&source.entry) {
                    None
                } else {
                    self.leftovers
                        .iter()
                        .find(may_be_its_source)
                        .map(|left| Reason::MaybeBuiltFrom(left.candidate))
                };
                stale.extend(reason.map(|reason| (source.entry.clone(), (id, reason))));
                reason.is_none()
            });
        }
        self.leftovers.extend(search.candidates.iter().filter_map(|candidate| {
            let &(id, reason) = stale.get(&candidate.path)?;
            Some(Leftover { candidate, problems: vec![id.clone()], reason })
        }));
    }
}

fn may_be_a_source(project: &Project, candidate: &Candidate) -> bool {
    match &candidate.source {
        Some(source) => source.language.is_some() && !source.is_support(),
        None if candidate.defect.is_some() => false,
        None => matches!(
            FileKind::of(project, &candidate.path),
            FileKind::Archive | FileKind::Disguised | FileKind::UnknownLanguage
        ),
    }
}

/// A script is its own source.
fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

/// The meaning of the innermost verdict folder above a program. What a student calls a folder means nothing.
fn by_folder(candidate: &Candidate, capture: &Capture, source: &Source) -> Option<Expectation> {
    let name = &candidate.name[..capture.author.as_ref().map_or(candidate.name.len(), |author| author.start)];
    let ends = name.rmatch_indices('/').map(|(end, _)| end).filter(|&end| end > 0);
    let is_problems =
        |end: usize| capture.problem.as_ref().is_some_and(|problem| problem.contains(&(end - 1)));
    let above = ends.filter(|&end| !is_problems(end) && source.path.starts_with(candidate.holder(end)));
    above.filter_map(|end| name[..end].rsplit('/').next()).find_map(Expectation::of_folder)
}

/// An author's folder may be a link to where submissions arrive, but not to the project's own files.
fn leads_into(root: &Path, own: &Path) -> bool {
    own.is_symlink() && own.real_path().is_ok_and(|real| real.starts_with(root) || root.starts_with(real))
}
