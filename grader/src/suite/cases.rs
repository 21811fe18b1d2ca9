//! The cases in a testcase folder, and the files that were meant as cases and are none.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::archives::{is_archive, may_hold_more};
use super::companions::Companion;
use super::markers::{bare_name, has_marker_extension, is_lettered_case, plain_name};
use super::pairing::{natural_order, pair};
use super::source::{is_compiled_program, is_executable};
use super::walk::{self, Entry, Kind};
use super::{Case, Data, Io, label};
use crate::config::{Project, StatedLimits};
use crate::model::{Code, Comparison, Diagnostic, RealPath, text};

/// How to leave test data out on purpose.
pub const OR_IGNORE: &str = "or list it under `ignore` in judge.toml";

#[derive(Clone, Debug, Default)]
pub struct FoundCases {
    pub cases: Vec<Case>,
    pub diagnostics: Vec<Diagnostic>,
    /// What solutions are kept from besides the cases: where links lead, and unused answers.
    pub private: Vec<PathBuf>,
    /// The folders and files that they came from, in words, where they were looked for near a source.
    pub origins: Vec<String>,
    /// What other tools' files say of the problem, if it has any.
    pub terms: Option<Terms>,
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub limits: StatedLimits,
    pub comparison: Option<Comparison>,
    pub io: Io,
    pub fault: Option<Diagnostic>,
}

impl FoundCases {
    pub fn has_answers(&self) -> bool {
        self.cases.iter().any(|case| case.answer.is_some())
    }

    /// Whether there is something to grade, or a reason why not.
    pub fn is_gradable(&self) -> bool {
        self.has_answers() || self.terms.as_ref().is_some_and(|terms| terms.fault.is_some())
    }
}

/// What the settings say of a folder of cases.
#[derive(Default)]
pub struct Declared<'a> {
    /// The cases in `[cases]`, which need no file.
    pub names: Vec<&'a str>,
    /// A folder that holds no test data.
    pub include: Option<&'a Path>,
}

/// Pairs up the files below a folder, down to `depth`.
pub fn find_cases(project: &Project, folder: &Path, depth: usize) -> FoundCases {
    find_declared(project, folder, depth, &Declared::default())
}

pub fn find_declared(project: &Project, folder: &Path, depth: usize, declared: &Declared) -> FoundCases {
    pair_up(project, entries_in(project, folder, depth, declared), declared)
}

/// All below a folder that may bear on its cases.
pub fn entries_in(project: &Project, folder: &Path, depth: usize, declared: &Declared) -> Vec<Entry> {
    let shown = |entry: &Entry| label(&project.root, &entry.path);
    let ignored = |entry: &Entry| {
        declared.include == Some(&entry.path) || project.ignore.iter().any(|glob| glob.matches(&shown(entry)))
    };
    let mut entries = walk::list(folder, depth, |entry| !ignored(entry) && Companion::of(entry).is_none());
    entries.retain(|entry| !ignored(entry));
    drop_compiled(project, &mut entries);
    entries
}

/// A compiler's `a.out` is not the answer of `a.in`, and the `1000` beside `1000.cpp` is no input.
pub fn drop_compiled(project: &Project, entries: &mut Vec<Entry>) {
    let sources = entries.iter().filter(|entry| project.languages.of_extension(&entry.path).is_some());
    let built: HashSet<PathBuf> =
        sources.flat_map(|source| ["", "out"].map(|end| source.path.with_extension(end))).collect();
    let may_be_built =
        |entry: &Entry| entry.path.ends_with("a.out") || !built.is_empty() && built.contains(&entry.path);
    entries.retain(|entry| !(may_be_built(entry) && is_compiled_program(&entry.path)));
}

pub fn pair_up(project: &Project, mut entries: Vec<Entry>, declared: &Declared) -> FoundCases {
    let shown = |entry: &Entry| label(&project.root, &entry.path);
    let links = entries.iter().filter(|entry| entry.is_link);
    let mut private: Vec<PathBuf> = links.filter_map(|entry| entry.path.real_path().ok()).collect();
    let mut companions: Vec<Entry> = entries.extract_if(.., |entry| Companion::of(entry).is_some()).collect();
    companions.sort_by(|a, b| a.name.cmp(&b.name));
    private.extend(companions.iter().map(|entry| entry.path.clone()));
    let (files, others): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| {
        (entry.kind == Kind::File || !entry.path.is_dir()) && could_be_data(project, entry)
    });
    let pairing = pair(&files.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>());
    let pick = |indices: &[usize]| indices.iter().map(|&index| files[index]).collect::<Vec<_>>();
    let trouble = |entry: &Entry| match &entry.kind {
        Kind::Unusable(cause) => Some(format!("{} {cause}", shown(entry))),
        _ => None,
    };

    let mut assembly = Assembly::default();
    for pair in &pairing.pairs {
        let (input, answer) = (files[pair.input], pair.answer.map(|answer| files[answer]));
        let fault = trouble(input).or_else(|| trouble(answer?));
        assembly.add(&pair.name, Some(input), answer).fault = fault;
    }
    let mut lone_answers = pick(&pairing.stray_answers);
    let starters = companions.iter().filter_map(Companion::of).filter(|(_, kind)| kind.replaces_input());
    for name in starters.map(|(stem, _)| stem).chain(declared.names.iter().copied()) {
        if assembly.named(name).is_none() {
            let own = lone_answers
                .iter()
                .position(|answer| stem(answer) == Some(name) || bare_name(&answer.name) == name);
            assembly.add(name, None, own.map(|index| lone_answers.remove(index)));
        }
    }
    let mut orphans = Vec::new();
    for entry in &companions {
        match Companion::of(entry).and_then(|(stem, kind)| Some((assembly.named(stem)?, kind))) {
            Some((case, kind)) => kind.add_to(case, entry, &project.root),
            None => orphans.push(entry),
        }
    }

    let mut diagnostics = Vec::new();
    for entry in &entries {
        let Some(cause) = trouble(entry) else { continue };
        // Whatever has no extension may have been a whole group.
        let (code, fix) = match could_be_data(project, entry) || is_archive(&entry.path) {
            true => (Code::CaseLeftOut, format!("; repair it, {OR_IGNORE}")),
            false => (Code::FilePassedOver, String::new()),
        };
        diagnostics.push(Diagnostic::new(code, cause + &fix).of_file(&shown(entry)));
    }
    let mut note = |code, odd: Vec<&Entry>, what: &str, fix: &str| {
        let mut by_folder: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for entry in odd.into_iter().filter(|entry| entry.kind == Kind::File && !is_executable(&entry.path)) {
            by_folder.entry(entry.path.parent()).or_default().push(shown(entry));
        }
        for mut names in by_folder.into_values() {
            names.sort();
            let message = format!("{what}: {}{fix}", text::some_of(&names, 5));
            diagnostics.push(Diagnostic::new(code, message).of_file(&names[0]));
        }
    };
    // A lone `output.txt` is what a program left there, and so is `a.out` beside `a.py` or `a.tex`.
    let sources: HashSet<PathBuf> = (others.iter().map(|entry| &entry.path))
        .filter(|path| {
            path.extension().is_some_and(|own| own == "tex") || project.languages.of_extension(path).is_some()
        })
        .flat_map(|path| [path.with_extension("out"), path.with_extension("stderr")])
        .collect();
    let (written, stray): (Vec<_>, Vec<_>) = lone_answers
        .into_iter()
        .partition(|entry| bare_name(&entry.name) == "input" || sources.contains(&entry.path));
    note(Code::FilePassedOver, written, "taken for a program's output, as no input goes with it", "");
    note(Code::StrayAnswer, stray, "an answer has no input", &format!("; add the input, {OR_IGNORE}"));
    orphans.retain(|entry| !sources.contains(&entry.path));
    note(Code::CaseLeftOut, orphans, "no case goes with", &format!("; name it after its case, {OR_IGNORE}"));
    for meant in ["args", "exit", "stderr"] {
        let is_near = |entry: &&Entry| {
            Companion::nearly(entry)
                .is_some_and(|(stem, own)| own == meant && assembly.places.contains_key(stem))
        };
        let near = files.iter().copied().filter(is_near).collect();
        note(
            Code::FilePassedOver,
            near,
            "not used",
            &format!("; to make it part of its case, rename it to NAME.{meant}"),
        );
    }
    note(Code::FilePassedOver, pick(&pairing.doubtful), "taken for a note, as no answer goes with it", "");
    let fix = format!("; rename each to NAME.in or NAME.out, {OR_IGNORE}");
    note(
        Code::CaseLeftOut,
        pick(&pairing.unmarked),
        "not graded, as the names do not tell input from answer",
        &fix,
    );
    let inputs: Vec<&Path> = pairing.pairs.iter().map(|pair| &*files[pair.input].path).collect();
    let packed = others.into_iter().filter(|entry| entry.kind == Kind::File && is_archive(&entry.path));
    let packed = packed.filter(|entry| may_hold_more(&entry.path, &inputs)).collect();
    note(Code::CaseLeftOut, packed, "not graded until unpacked", &format!("; unpack it, {OR_IGNORE}"));

    // A folder that cannot be read may hold cases, and passing without them would prove nothing.
    let closed = entries
        .iter()
        .filter(|entry| matches!(entry.kind, Kind::Unusable(_)) && !entry.is_link && entry.path.is_dir());
    let closed = closed.map(|entry| Case {
        name: entry.name.clone(),
        input: Data::File(entry.path.clone()),
        fault: trouble(entry),
        ..Case::default()
    });
    let unused = pick(&pairing.spare_answers).into_iter().chain(pick(&pairing.stray_answers));
    private.extend(unused.filter(|entry| !is_executable(&entry.path)).map(|entry| entry.path.clone()));
    let mut cases = assembly.cases;
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    cases.extend(closed);
    FoundCases { cases, diagnostics, private, ..FoundCases::default() }
}

/// The cases so far, under each name that a file beside them may have.
#[derive(Default)]
struct Assembly<'a> {
    cases: Vec<Case>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Assembly<'a> {
    fn add(&mut self, name: &'a str, input: Option<&'a Entry>, answer: Option<&'a Entry>) -> &mut Case {
        let place = self.cases.len();
        self.places.insert(name, place);
        for stem in input.into_iter().chain(answer).filter_map(stem) {
            self.places.entry(stem).or_insert(place);
        }
        let file = |entry: &Entry| Data::File(entry.path.clone());
        let (input, answer) = (input.map(file).unwrap_or_default(), answer.map(file));
        self.cases.push(Case { name: name.into(), input, answer, ..Case::default() });
        &mut self.cases[place]
    }

    fn named(&mut self, name: &str) -> Option<&mut Case> {
        self.cases.get_mut(*self.places.get(name)?)
    }
}

/// `1` of `1.out` or `1.out.txt`, and `output1` of `output1.txt`.
fn stem(entry: &Entry) -> Option<&str> {
    plain_name(&entry.name).or(entry.name.strip_suffix(".txt"))
}

/// False for notes, settings, pictures, archives and programs.
pub fn could_be_data(project: &Project, entry: &Entry) -> bool {
    const NOTES: [&str; 2] = ["readme", "makefile"];
    const EXTENSIONS: &str = "md rst tex pdf ps eps dot asy html htm doc docx toml yaml yml ini cfg png jpg jpeg gif \
                              svg webp bmp h hh hpp o d so exe class jar pyc bat rb pl pas cs hs desc hint log";
    if has_marker_extension(&entry.name) || is_lettered_case(&entry.name) {
        return true;
    }
    let file = entry.name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
    !NOTES.contains(&stem)
        && !EXTENSIONS.split(' ').any(|known| known == extension)
        && !is_archive(&entry.path)
        && project.languages.of_extension(&entry.path).is_none()
}
