//! The cases under an ICPC package's `data/`, and the folders that hold them.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::generator_rules::ListedCase;
use super::generators::{self, GENERATORS_FILE, Listed};
use super::left_out::{LeftOut, holds_inputs};
use super::manifest::Manifest;
use super::yaml::Yaml;
use super::{case_rules, names, trials, yaml};
use crate::config::ConfigError;
use crate::model::{Code, RealPath};
use crate::suite::archives::is_archive;
use crate::suite::draft::Draft;
use crate::suite::pairing::pair;
use crate::suite::walk::{Entry, Kind};
use crate::suite::{Case, CaseRules, Data, Files, Step};

const DEEPEST: usize = 32;
const JUDGING_KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score \
                            reject_score range scoring max_score score_aggregation require_pass args \
                            input_validator_args output_validator_args static_validation_score";
const OTHER_KEYS: &str = "static_validator_args answer_validator_args input_visualizer_args output_visualizer_args \
                          full_feedback hint description";

pub struct Folder {
    /// Its path below `data/`.
    pub name: String,
    /// Its own settings file, if it has one.
    pub own: Option<Rc<Yaml>>,
    /// The settings files from `data/` down to its own.
    chain: Vec<Rc<Yaml>>,
    /// In the format's order.
    pub items: Vec<Item>,
}

pub enum Item {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Folder),
}

impl Folder {
    /// The nearest settings file that has this key.
    pub fn inherited(&self, key: &str) -> Option<&Yaml> {
        self.chain.iter().rev().map(Rc::as_ref).find(|yaml| yaml.has(key))
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(folder) => Some(folder),
            Item::Case(_) => None,
        })
    }

    pub fn cases(&self) -> Vec<usize> {
        let of_item = |item: &Item| match item {
            Item::Case(case) => vec![*case],
            Item::Folder(folder) => folder.cases(),
        };
        self.items.iter().flat_map(of_item).collect()
    }

    /// Whether it, or any folder below it, sets one of these keys.
    pub fn mentions(&self, keys: &[&str]) -> bool {
        self.own.iter().any(|own| keys.iter().any(|key| own.has(key)))
            || self.folders().any(|folder| folder.mentions(keys))
    }
}

/// Adds the cases to the problem, whose checker and validators must be known by now.
pub fn read(package: &mut Draft, manifest: &Manifest) -> Result<Folder, ConfigError> {
    let data = package.path("data");
    let listed = generators::read(package)?;
    let mut reader = Reader {
        package,
        manifest,
        left_out: LeftOut::default(),
        outside: Vec::new(),
        from_disk: Vec::new(),
    };
    let root = reader.folder(&data, String::new(), Vec::new(), listed.as_ref())?;
    let Reader { mut left_out, outside, mut from_disk, .. } = reader;
    from_disk.retain(|_| listed.is_some());
    let cause =
        "graded as they are on disk, since generators.yaml does not declare them or cannot make them here";
    package.note_all(Code::IrregularPackage, &data, cause, &from_disk);
    trials::read(package, manifest, listed.as_ref())?;
    let beside = names::children(&package.problem.folder).0.into_iter();
    left_out.misplaced.extend(beside.filter(|entry| {
        entry.name == "secret" && !package.ignores_data(&entry.path) && holds_inputs(&entry.path)
    }));
    package.note_all(Code::IrregularPackage, &data, "links lead out of the package", &outside);
    let has_secret = package.problem.cases.iter().any(|case| case.name.starts_with("secret/"));
    let has_generators = listed.is_none() && package.path(GENERATORS_FILE).exists();
    let fix = if has_generators { ", and generators.yaml declares none" } else { "" };
    let secret = data.join("secret");
    if !has_secret && !package.problem.cases.is_empty() && !package.ignores_data(&secret) {
        // With no sign that there should be any, the samples are all that was meant.
        let is_meant = !has_generators && (!secret.exists() || secret.join(".gitkeep").exists());
        let code = if is_meant { Code::IrregularPackage } else { Code::CaseLeftOut };
        package.note(code, &data, format!("there are no secret cases{fix}"));
    }
    left_out.report(package, has_secret);
    if package.problem.cases.is_empty() {
        return Err(package.error(&data, format!("there are no cases in sample/ or secret/{fix}")));
    }
    Ok(root)
}

struct Reader<'a, 'b> {
    package: &'a mut Draft<'b>,
    manifest: &'a Manifest,
    left_out: LeftOut,
    outside: Vec<String>,
    /// The names of the cases that are not generated.
    from_disk: Vec<String>,
}

impl Reader<'_, '_> {
    fn folder(
        &mut self,
        path: &Path,
        name: String,
        mut chain: Vec<Rc<Yaml>>,
        listed: Option<&Listed>,
    ) -> Result<Folder, ConfigError> {
        if name.matches('/').count() >= DEEPEST {
            return Err(self.package.error(path, format!("folders are nested more than {DEEPEST} deep")));
        }
        let (mut entries, odd) = names::children(path);
        let nothing = Listed::default();
        let Listed { settings, cases, folders } = listed.unwrap_or(&nothing);
        // What is declared takes the place of what is on disk, which may be out of date.
        let is_made = |(stem, case): &(&String, &Rc<ListedCase>)| {
            !case.may_be_on_disk
                || !["in", "ans"].iter().all(|end| path.join(format!("{stem}.{end}")).is_file())
        };
        let cases: HashMap<&str, &ListedCase> =
            cases.iter().filter(is_made).map(|(stem, case)| (&**stem, &**case)).collect();
        let is_replaced = |name: &str| name.strip_suffix(".in").is_some_and(|stem| cases.contains_key(stem));
        entries.retain(|entry| !is_replaced(&entry.name) && !folders.contains_key(&entry.name));
        let declared = |name: String, kind| Entry { path: path.join(&name), name, kind, is_link: false };
        entries.extend(cases.keys().map(|stem| declared(format!("{stem}.in"), Kind::File)));
        entries.extend(folders.keys().map(|name| declared(name.clone(), Kind::Folder)));
        entries.retain(|entry| !self.package.ignores_data(&entry.path));
        for entry in odd.into_iter().filter(|entry| !self.package.ignores_data(&entry.path)) {
            let is_input = entry.name.ends_with(".in");
            if is_input && entry.path.with_extension("ans").exists()
                || entry.kind == Kind::Folder && holds_inputs(&entry.path)
            {
                self.left_out.misnamed.push(entry);
            } else if is_input {
                self.left_out.odd.push(entry);
            }
        }
        let named: HashMap<&str, &Entry> = entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let own = ["test_group.yaml", "testdata.yaml"].iter().find_map(|file| named.get(file));
        let stated = settings.as_ref().map(|table| Data::Text(yaml::written(table).as_bytes().into()));
        let own = stated.or(own.map(|entry| Data::File(entry.path.clone())));
        let own = own.map(|data| self.settings(&data)).transpose()?.flatten().map(Rc::new);
        chain.extend(own.clone());

        let mut sorted: Vec<&Entry> = entries.iter().collect();
        sorted.sort_by_key(|entry| entry.name.strip_suffix(".in").unwrap_or(&entry.name));
        let is_root = name.is_empty();
        let below = |own: &str| if is_root { own.to_owned() } else { format!("{name}/{own}") };
        let (mut items, mut rest) = (Vec::new(), Vec::new());
        for entry in sorted {
            let input_of = |extension| Some(format!("{}.in", entry.name.strip_suffix(extension)?));
            let has_input = |extension| input_of(extension).map(|input| named.contains_key(input.as_str()));
            match (&entry.kind, entry.name.strip_suffix(".in")) {
                (Kind::Folder, _) if is_root && !matches!(entry.name.as_str(), "sample" | "secret") => {
                    let is_for_validators = entry.name.contains("valid") || entry.name == "bad";
                    let declares_cases =
                        folders.contains_key(&entry.name) && entry.name != "testing_tool_test";
                    if !is_for_validators && (declares_cases || holds_inputs(&entry.path)) {
                        self.left_out.folders.push(entry.clone());
                    }
                }
                (Kind::Folder, _) if has_input(".files") == Some(true) => {}
                (Kind::Folder, _) => {
                    let inner = self.folder(
                        &entry.path,
                        below(&entry.name),
                        chain.clone(),
                        folders.get(&entry.name),
                    )?;
                    items.push(Item::Folder(inner));
                }
                (_, Some(_))
                    if is_root && (entry.path.with_extension("ans").exists() || is_replaced(&entry.name)) =>
                {
                    self.left_out.misplaced.push(entry.clone())
                }
                (_, Some(_)) if is_root => self.left_out.folders.push(entry.clone()),
                (_, Some(stem)) => {
                    let beside = |extension: &str| named.get(format!("{stem}.{extension}").as_str()).copied();
                    let case = match cases.get(stem) {
                        Some(case) => self.listed_case(below(stem), case, beside("files"), &chain)?,
                        None => self.case(below(stem), entry, beside, &chain)?,
                    };
                    items.extend(case.map(Item::Case));
                }
                _ if has_input(".ans") == Some(false) => {
                    // An input that was switched off or ignored takes its answer along.
                    let input = entry.path.with_extension("in");
                    if !input.exists() && !path.join(format!("-{}", entry.name)).with_extension("in").exists()
                    {
                        self.left_out.stray_answers.push(entry.clone());
                    }
                }
                (Kind::File, _) if is_archive(&entry.path) => self.left_out.archives.push(entry.clone()),
                // It may have been a whole group.
                (Kind::Unusable(cause), _)
                    if !entry.name.contains('.') && (!is_root || entry.name == "secret") =>
                {
                    return Err(self.package.error(&entry.path, format!("it {cause}")));
                }
                (Kind::File, _) if !is_root => rest.push(entry),
                _ => {}
            }
        }
        // What is named after a case belongs to it, as `1.in.statement` does.
        let has_case = |name: &str| {
            let is_case =
                |stem| ["in", "interaction"].iter().any(|end| named.contains_key(&*format!("{stem}.{end}")));
            name.match_indices('.').any(|(dot, _)| is_case(&name[..dot]))
        };
        rest.retain(|entry| {
            !has_case(&entry.name)
                && !entry.name.ends_with(".statement")
                && !entry.name.ends_with(".download")
        });
        let pairs = pair(&rest.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>()).pairs;
        let whole = pairs.iter().filter(|pair| pair.answer.is_some());
        self.left_out.in_other_layouts.extend(whole.map(|pair| rest[pair.input].clone()));
        Ok(Folder { name, own, chain, items })
    }

    fn rules(
        &self,
        own: Option<&Yaml>,
        chain: &[Rc<Yaml>],
    ) -> Result<(CaseRules, Option<String>), ConfigError> {
        let files: Vec<&Yaml> = own.into_iter().chain(chain.iter().rev().map(Rc::as_ref)).collect();
        case_rules::of(&self.package.problem, self.manifest, &files)
    }

    fn listed_case(
        &mut self,
        name: String,
        listed: &ListedCase,
        files: Option<&Entry>,
        chain: &[Rc<Yaml>],
    ) -> Result<Option<usize>, ConfigError> {
        let input = listed.files.get("in").cloned();
        // Such a sample is there for the statement alone.
        if input.is_none() && listed.fault.is_none() {
            return Ok(None);
        }
        let own = listed.files.get("yaml").map(|data| self.settings(data)).transpose()?.flatten();
        let (mut rules, fault) = self.rules(own.as_ref(), chain)?;
        rules.files = files.map(|entry| Files::Folder(entry.path.clone()));
        let problem = &mut self.package.problem;
        let usual = match problem.task.has_answers() && problem.passes.is_none() {
            true => Step::Solve(listed.solution.clone()).into(),
            false => Data::default(),
        };
        let has_other = ["out", "ans.statement"].iter().any(|extension| listed.files.contains_key(extension));
        problem.cases.push(Case {
            input: input.unwrap_or_default(),
            answer: listed.file("ans", Some(usual)),
            answer_is_free_form: !name.starts_with("sample/") || has_other,
            fault: listed.fault.clone().or(fault),
            rules,
            name,
            ..Case::default()
        });
        Ok(Some(problem.cases.len() - 1))
    }

    /// None for a file that a generator is still to write.
    fn settings(&mut self, data: &Data) -> Result<Option<Yaml>, ConfigError> {
        let file = self.package.label(data.path().unwrap_or(&self.package.path(GENERATORS_FILE)));
        let Some(yaml) = Yaml::of_data(data, file, &self.package.problem.admission.constants).transpose()?
        else {
            return Ok(None);
        };
        yaml.unknown_keys(JUDGING_KEYS, OTHER_KEYS)
            .into_iter()
            .for_each(|unknown| self.package.problem.note(unknown));
        match yaml.has("static_validation_score") {
            true => {
                Err(yaml
                    .error("static_validation_score", "asks for static validation, which is not implemented"))
            }
            false => Ok(Some(yaml)),
        }
    }

    fn case<'e>(
        &mut self,
        name: String,
        input: &Entry,
        beside: impl Fn(&str) -> Option<&'e Entry>,
        chain: &[Rc<Yaml>],
    ) -> Result<Option<usize>, ConfigError> {
        let answer = beside("ans");
        // Such a sample is there for the statement, and its input is not what the interactor reads.
        if answer.is_none() && self.manifest.is_interactive && beside("interaction").is_some() {
            return Ok(None);
        }
        let own = beside("yaml").filter(|_| !self.manifest.is_legacy);
        let own = own.map(|entry| self.settings(&Data::File(entry.path.clone()))).transpose()?.flatten();
        self.from_disk.push(name.clone());
        let (mut rules, fault) = self.rules(own.as_ref(), chain)?;
        rules.files = beside("files").map(|entry| Files::Folder(entry.path.clone()));
        let is_shown = name.starts_with("sample/") && beside("out").or(beside("ans.statement")).is_none();
        let mut case = Case {
            input: Data::File(input.path.clone()),
            answer: answer.map(|entry| Data::File(entry.path.clone())),
            answer_is_free_form: !is_shown,
            fault,
            rules,
            name,
            ..Case::default()
        };
        if answer.is_none() && !self.manifest.is_interactive {
            case.fault = Some(format!("{} has no .ans file beside it", self.package.label(&input.path)));
        }
        for entry in [input].into_iter().chain(answer) {
            let is_outside = |real: std::path::PathBuf| !real.starts_with(&self.package.problem.folder);
            if let Kind::Unusable(cause) = &entry.kind {
                case.fault = Some(format!("{} {cause}", self.package.label(&entry.path)));
            } else if entry.is_link && entry.path.real_path().is_ok_and(is_outside) {
                self.outside.push(entry.name.clone());
            }
        }
        // Any of them may be a link, or lie behind one.
        self.package.private.extend(case.data_files().map(Path::to_owned));
        self.package.problem.cases.push(case);
        Ok(Some(self.package.problem.cases.len() - 1))
    }
}
