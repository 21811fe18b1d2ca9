//! Deciding what each matched file is: whose solution to which problem, a part of one, or none.

use super::solutions::{Candidate, Search};
use super::source::{main_files, stays_within};
use super::walk::{self};
use super::{Reach, Solution, roster};
use crate::config::{Capture, Project, did_you_mean};
use crate::model::Expectation;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

impl Search {
    /// Gives each program to its problem. `is_other` picks out files that have another job.
    pub fn assign(
        &mut self,
        project: &Project,
        ids: &[&str],
        is_other: impl Fn(&Path) -> bool,
    ) -> HashMap<String, Vec<Solution>> {
        let mut spellings: HashMap<String, &str> = ids.iter().map(|id| (id.to_lowercase(), *id)).collect();
        spellings.extend(ids.iter().map(|id| (id.to_string(), *id)));
        let problem_of = |name: &str, capture: &Capture| {
            let written = &name[capture.problem.clone()?];
            spellings.get(written).or_else(|| spellings.get(&written.to_lowercase())).copied()
        };
        let mut mains = HashMap::new();
        let mut found: HashMap<String, Vec<Solution>> = HashMap::new();
        let mut unused = Vec::new();
        for candidate in
            std::mem::take(&mut self.candidates).into_iter().filter(|candidate| !is_other(&candidate.path))
        {
            let known = candidate
                .captures
                .iter()
                .rev()
                .filter_map(|capture| Some((problem_of(&candidate.name, capture)?, capture)));
            match known.max_by_key(|(id, _)| id.len()) {
                Some((id, capture)) => {
                    let solution = self.solution(project, &candidate, capture, &mut mains);
                    found.entry(id.to_owned()).or_default().extend(solution);
                    unused.extend(candidate.source.is_none().then_some((Some(id), candidate)));
                }
                None => unused.push((None, candidate)),
            }
        }
        for (name, capture, folder) in std::mem::take(&mut self.author_folders) {
            let is_real = capture.problem.is_none() || problem_of(&name, &capture).is_some();
            if let Some(author) =
                capture.author.filter(|_| is_real && roster::could_be_a_student(project, &folder))
            {
                self.authors.entry(name[author].to_owned()).or_default().insert(folder);
            }
        }
        self.account_for(project, unused, ids, &found);
        found
    }

    /// Warns of files that were not graded, and gives a row to students who have only such files.
    fn account_for(
        &mut self,
        project: &Project,
        unused: Vec<(Option<&str>, Candidate)>,
        ids: &[&str],
        found: &HashMap<String, Vec<Solution>>,
    ) {
        let solved: HashSet<(&str, &str)> = found
            .iter()
            .flat_map(|(id, solutions)| {
                solutions.iter().filter_map(|solution| Some((id.as_str(), solution.author.as_deref()?)))
            })
            .collect();
        for (problem, candidate) in unused {
            let shortest = candidate
                .captures
                .iter()
                .filter_map(|capture| capture.author.clone())
                .min_by_key(|range| (range.start, range.end));
            let author = shortest.map(|range| (&candidate.name[range.clone()], candidate.holder(range.end)));
            let lacks = |id: &str| author.is_none_or(|(author, _)| !solved.contains(&(id, author)));
            match (problem, author) {
                (Some(id), Some(_)) if lacks(id) && !is_unknown_code(&candidate.path) => {
                    self.warnings.push(format!("{} is not graded: it is no source file", candidate.name));
                }
                // The other files of a student who has handed everything in are their modules.
                (None, _) if ids.iter().any(|id| lacks(id)) || ids.is_empty() => {
                    self.warnings.extend(unmatched(&candidate, ids))
                }
                _ => {}
            }
            if let Some((author, own)) =
                author.filter(|(_, own)| *own == candidate.path && candidate.source.is_some())
                && roster::could_be_a_student(project, own)
            {
                self.authors.entry(author.to_owned()).or_default().insert(own.to_owned());
            }
        }
    }

    fn solution(
        &mut self,
        project: &Project,
        candidate: &Candidate,
        capture: &Capture,
        mains: &mut HashMap<PathBuf, Vec<PathBuf>>,
    ) -> Option<Solution> {
        let name = &candidate.name;
        let author =
            capture.author.clone().map(|range| (name[range.clone()].to_owned(), candidate.holder(range.end)));
        if let Some((author, own)) = &author {
            self.authors.entry(author.clone()).or_default().insert(own.to_path_buf());
        }
        // The folders below the problem's own, from the outermost.
        let placed =
            [&capture.problem, &capture.author].into_iter().flatten().map(|range| range.end).max()?;
        let first = placed + usize::from(name[placed..].starts_with('/'));
        let ends = name[first..].match_indices('/').map(|(slash, _)| first + slash);
        // A student's folder for a problem is one program when it has a main file and further sources.
        let is_one_program =
            author.is_some() && first > placed && has_several_sources(project, candidate.holder(placed));
        let ends = is_one_program.then_some(placed).into_iter().chain(ends);
        let folder_name = |end: usize| name[..end].rsplit('/').next().unwrap_or_default();
        let program =
            ends.clone().filter(|&end| Expectation::of_folder(folder_name(end)).is_none()).find(|&end| {
                let folder = candidate.holder(end);
                !mains.entry(folder.to_owned()).or_insert_with(|| main_files(project, folder)).is_empty()
            });

        let Some(mut source) = candidate.source.clone() else {
            let is_odd = program.is_none() && is_unknown_code(&candidate.path);
            self.warnings.extend(is_odd.then(|| {
                format!(
                    "{name} is not graded: its language is unknown; add it under [languages], or to `ignore`"
                )
            }));
            return None;
        };
        if let Some(folder) = program.map(|end| candidate.holder(end)) {
            let mains = &mains[folder];
            if !mains.contains(&candidate.path) {
                return None;
            }
            let own_label = source.label.clone();
            source = source.in_folder(project, folder);
            if mains.len() > 1 {
                source.label = own_label;
            }
        } else if is_cargo_support(&candidate.path) {
            return None;
        }
        if let Some((_, own)) = &author {
            if !stays_within(&source.entry, own) || leads_into(&project.root, own) {
                self.warnings
                    .push(format!("{name} is not graded: it is a link out of its author's own files"));
                return None;
            }
            source.reach = Reach::Own(own.to_path_buf());
        }

        let is_captured = |end: usize| {
            [&capture.problem, &capture.author].into_iter().flatten().any(|range| range.contains(&(end - 1)))
        };
        let folders =
            name.rmatch_indices('/').map(|(end, _)| end).filter(|&end| end > 0 && !is_captured(end));
        let by_folder = folders
            .filter(|&end| program.is_none_or(|program| end < program))
            .find_map(|end| Expectation::of_folder(folder_name(end)));
        let otherwise = if author.is_some() { Expectation::Any } else { Expectation::accepted() };
        Some(Solution {
            source,
            author: author.map(|(author, _)| author),
            expectation: by_folder.unwrap_or(otherwise),
        })
    }
}

fn has_several_sources(project: &Project, folder: &Path) -> bool {
    walk::children(folder)
        .iter()
        .filter(|entry| project.languages.of_extension(&entry.path).is_some())
        .count()
        > 1
}

/// An author's folder may be a link to where submissions arrive, but not to the project's own files.
fn leads_into(root: &Path, own: &Path) -> bool {
    own.is_symlink() && own.canonicalize().is_ok_and(|real| real.starts_with(root) || root.starts_with(real))
}

fn unmatched(candidate: &Candidate, ids: &[&str]) -> Option<String> {
    let guess = candidate.problems().min_by_key(|problem| (problem.contains('/'), problem.len()))?;
    let guess = candidate
        .problems()
        .find(|problem| candidate.name.contains(&format!("/bin/{problem}.")))
        .unwrap_or(guess);
    let nearest = did_you_mean(guess, ids.iter().copied());
    (!is_cargo_support(&candidate.path)).then(|| format!("{} matches no problem{nearest}", candidate.name))
}

/// A Cargo package's library, tests and build script.
fn is_cargo_support(path: &Path) -> bool {
    let Some(package) = path.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file()) else {
        return false;
    };
    let below = path.strip_prefix(package).unwrap_or(path);
    let is_binary = below.starts_with("src/bin") || below == Path::new("src/main.rs");
    let is_support =
        ["src", "tests", "benches", "examples", "build.rs"].iter().any(|part| below.starts_with(part));
    is_support && !is_binary && path.extension().is_some_and(|ending| ending == "rs")
}

/// Everything but the headers, notes, data and by-products that are expected beside solutions.
fn is_unknown_code(path: &Path) -> bool {
    const HARMLESS: &str = "h hh hpp hxx inc md txt rst tex pdf html png jpg jpeg gif svg toml lock json yaml yml \
                            xml ini cfg csv in out ans o so a class jar pyc mod sum log";
    let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    let hides_source = Path::new(path.file_stem().unwrap_or_default()).extension().is_some_and(|inner| {
        ["c", "cpp", "py", "java", "rs", "js"].iter().any(|known| inner.eq_ignore_ascii_case(known))
    });
    ending.is_some_and(|ending| {
        (ending == "txt" && hides_source) || !HARMLESS.split(' ').any(|known| known == ending)
    })
}
