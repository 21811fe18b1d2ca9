//! Finding the files that the project's patterns match.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::members::is_header;
use super::walk::{self, Entry, Kind};
use super::{ReadScope, Source};
use crate::config::{Capture, Pattern, Project};
use crate::model::RealPath;

/// A file that some pattern matches, or that lies among a class's work, before it is known which
/// problems there are.
pub struct Candidate {
    pub path: PathBuf,
    /// Its path as the patterns see it.
    pub name: String,
    pub captures: Vec<Capture>,
    /// None for a file that is no program.
    pub source: Option<Source>,
    /// What it is, if not a file or folder that can be read.
    pub defect: Option<String>,
}

#[derive(Default)]
pub struct Search {
    pub candidates: Vec<Candidate>,
    /// The files among a class's work that `ignore` lists, whose authors are still in the class.
    pub ignored: Vec<Candidate>,
    /// Folders that may be authors' own, each with its name and how a pattern matches it.
    pub author_folders: Vec<(String, Capture, PathBuf)>,
    /// Every source and header that is not ignored, matched or not.
    code: BTreeSet<PathBuf>,
}

impl Candidate {
    /// The problems that it could be for.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        let captures = if self.source.is_some() { &self.captures[..] } else { &[] };
        captures.iter().filter_map(|capture| capture.problem.clone()).map(|range| &self.name[range])
    }

    /// The file or folder on disk that the first `length` bytes of the name lead into.
    pub fn holder(&self, length: usize) -> &Path {
        let below = self.name[length..].matches('/').count();
        self.path.ancestors().nth(below).unwrap_or(&self.path)
    }
}

pub fn search(project: &Project) -> Search {
    let mut search = Search::default();
    let author_folders: Vec<Pattern> = project.solutions.iter().filter_map(Pattern::author_folders).collect();
    let mut starts: Vec<&str> = project.solutions.iter().map(Pattern::fixed_folder).collect();
    starts.sort_unstable();
    starts.dedup_by(|inner, outer| Path::new(inner).starts_with(outer));
    for start in starts {
        let full_name = |entry: &Entry| {
            if start.is_empty() { entry.name.clone() } else { format!("{start}/{}", entry.name) }
        };
        let ignored = |name: &str| project.ignore.iter().any(|glob| glob.matches_end(name));
        let folder = project.root.join(start);
        let folder = if start.contains("..") { folder.real_path().unwrap_or(folder) } else { folder };
        for entry in walk::list(&folder, usize::MAX, |entry| !ignored(&full_name(entry))) {
            let name = full_name(&entry);
            if !ignored(&name) {
                search.consider(project, &author_folders, entry, name);
            } else if entry.kind == Kind::File && is_handed_in(project, &name) {
                let captures = captures_of(project, &name);
                let source = Source::of_file(project, &entry.path, ReadScope::Project);
                search.ignored.push(Candidate { path: entry.path, name, captures, source, defect: None });
            }
        }
    }
    search.candidates.sort_by(|a, b| a.name.cmp(&b.name));
    search
}

impl Search {
    pub fn code_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from = self.code.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
        from.map(PathBuf::as_path).take_while(move |file| file.starts_with(folder))
    }

    fn consider(&mut self, project: &Project, author_folders: &[Pattern], entry: Entry, name: String) {
        let Entry { path, kind, .. } = entry;
        if kind != Kind::File {
            let captures = author_folders.iter().flat_map(|pattern| pattern.captures(&name));
            let whole = captures.filter(|capture| capture.end == name.len());
            self.author_folders.extend(whole.map(|capture| (name.clone(), capture, path.clone())));
        }
        let (captures, defect) = match kind {
            Kind::Folder => return,
            Kind::File => (captures_of(project, &name), None),
            Kind::Unusable(cause) => {
                // It may have been a problem's folder.
                let within = |capture: &Capture| {
                    [&capture.problem, &capture.author]
                        .into_iter()
                        .flatten()
                        .all(|part| part.end <= name.len())
                };
                (captures_of(project, &format!("{name}/x")).into_iter().filter(within).collect(), Some(cause))
            }
        };
        if defect.is_none() && (project.languages.of_extension(&path).is_some() || is_header(project, &path))
        {
            self.code.insert(path.clone());
        }
        if !captures.is_empty() || is_handed_in(project, &name) {
            let source =
                if defect.is_none() { Source::of_file(project, &path, ReadScope::Project) } else { None };
            self.candidates.push(Candidate { path, name, captures, source, defect });
        } else if defect.is_none() && path.extension().is_none() {
            // It may be a solution that lacks only its extension.
            let mut captures = captures_of(project, &format!("{name}.x"));
            captures.retain(|capture| {
                capture.author.is_none()
                    && capture.problem.as_ref().is_some_and(|problem| problem.end <= name.len())
            });
            if !captures.is_empty() {
                captures.iter_mut().for_each(|capture| capture.end = name.len());
                self.candidates.push(Candidate { path, name, captures, source: None, defect });
            }
        }
    }
}

fn captures_of(project: &Project, name: &str) -> Vec<Capture> {
    project.solutions.iter().flat_map(|pattern| pattern.captures(name)).collect()
}

fn is_handed_in(project: &Project, name: &str) -> bool {
    let mut tops = project.solutions.iter().filter(|pattern| pattern.has_author()).map(Pattern::fixed_folder);
    tops.any(|top| Path::new(name).starts_with(top))
}
