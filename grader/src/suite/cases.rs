//! The cases in a testcase folder.

use std::path::{Path, PathBuf};

use super::markers::{has_marker_ending, is_lettered_case};
use super::pairing::pair;
use super::source::is_executable;
use super::walk::{self, Entry, Kind};
use super::{Case, label};
use crate::config::Project;
use crate::model::text;

#[derive(Clone, Debug, Default)]
pub struct FoundCases {
    pub cases: Vec<Case>,
    pub stray_answers: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What solutions are kept from besides the cases: where links lead, and unused answers.
    pub private: Vec<PathBuf>,
}

/// Pairs up the files below a folder, down to `depth`.
pub fn find_cases(project: &Project, folder: &Path, depth: usize) -> FoundCases {
    let shown = |entry: &Entry| label(&project.root, &entry.path);
    let ignored = |entry: &Entry| project.ignore.iter().any(|glob| glob.matches(&shown(entry)));
    let mut entries = walk::list(folder, depth, |entry| !ignored(entry));
    entries.retain(|entry| !ignored(entry));

    let links = entries.iter().filter(|entry| entry.is_link);
    let mut private: Vec<PathBuf> = links.filter_map(|entry| entry.path.canonicalize().ok()).collect();
    let (files, others): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| {
        (entry.kind == Kind::File || !entry.path.is_dir()) && could_be_data(project, entry)
    });
    let pairing = pair(&files.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>());

    let trouble = |entry: &Entry| match &entry.kind {
        Kind::Unusable(cause) => Some(format!("{} {cause}", shown(entry))),
        _ => None,
    };
    let mut warnings: Vec<String> = entries.iter().filter_map(trouble).collect();
    let mut warn = |odd: Vec<&Entry>, what: &str| {
        let mut names: Vec<String> = odd.into_iter().map(shown).collect();
        names.sort();
        warnings.extend((!names.is_empty()).then(|| format!("{what}: {}", text::some_of(names, 5))));
    };
    let pick = |indices: &[usize]| indices.iter().map(|&index| files[index]).collect::<Vec<_>>();
    warn(pick(&pairing.stray_answers), "an answer with no input is not graded");
    warn(pick(&pairing.doubtful), "taken for a note, as no answer goes with it");
    warn(
        pick(&pairing.unmarked).into_iter().filter(|entry| !is_executable(&entry.path)).collect(),
        "not graded, as the names do not tell input from answer; rename to NAME.in and NAME.out",
    );
    warn(
        others.into_iter().filter(|entry| is_compressed_data(&entry.name)).collect(),
        "not graded until unpacked",
    );

    // A folder that cannot be read may hold cases, and passing without them would prove nothing.
    let closed = entries
        .iter()
        .filter(|entry| matches!(entry.kind, Kind::Unusable(_)) && !entry.is_link && entry.path.is_dir());
    let closed = closed.map(|entry| Case {
        name: entry.name.clone(),
        input: entry.path.clone(),
        fault: trouble(entry),
        ..Case::default()
    });
    private.extend(pick(&pairing.spare_answers).into_iter().map(|entry| entry.path.clone()));
    let cases = pairing.pairs.into_iter().map(|pair| Case {
        name: pair.name,
        input: files[pair.input].path.clone(),
        answer: pair.answer.map(|answer| files[answer].path.clone()),
        fault: trouble(files[pair.input]).or_else(|| trouble(files[pair.answer?])),
        ..Case::default()
    });
    FoundCases {
        cases: cases.chain(closed).collect(),
        stray_answers: pick(&pairing.stray_answers).into_iter().map(|entry| entry.path.clone()).collect(),
        warnings,
        private,
    }
}

/// False for notes, settings, pictures and programs.
fn could_be_data(project: &Project, entry: &Entry) -> bool {
    const NOTES: [&str; 2] = ["readme", "makefile"];
    const ENDINGS: &str = "md rst tex pdf html htm doc docx toml yaml yml ini cfg png jpg jpeg gif svg zip gz xz zst \
                           bz2 7z tar h hh hpp o so exe class jar pyc bat rb pl pas cs hs desc hint log";
    if has_marker_ending(&entry.name) || is_lettered_case(&entry.name) {
        return true;
    }
    let file = entry.name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let (stem, ending) = file.rsplit_once('.').unwrap_or((&file, ""));
    !NOTES.contains(&stem)
        && !ENDINGS.split(' ').any(|known| known == ending)
        && project.languages.of_extension(&entry.path).is_none()
}

fn is_compressed_data(name: &str) -> bool {
    let compressed = |ending| ["gz", "xz", "zst", "bz2", "zip"].contains(&ending);
    name.rsplit_once('.').is_some_and(|(stem, ending)| compressed(ending) && has_marker_ending(stem))
}
