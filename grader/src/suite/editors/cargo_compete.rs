//! cargo-compete: `src/bin/a.rs` with `testcases/a.yml`, or wherever `compete.toml` says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::saved::{self, Broken, Link, Listing, Saved};
use crate::config::{Glob, parse_duration, parse_margin};
use crate::model::{Comparison, Mode, RealPath};
use crate::suite::package::parse_yaml;
use crate::suite::pairing::natural_order;
use crate::suite::steps::Data;
use crate::suite::test_case::Case;
use crate::suite::walk::{self, Kind};

const MANIFEST: &str = "Cargo.toml";
const SETTINGS: &str = "compete.toml";
const USUAL_PLACE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// Every number in it is text, as it was spelt.
#[derive(Deserialize)]
struct TestSuite {
    r#type: Type,
    timelimit: Option<String>,
    r#match: Option<Value>,
    cases: Option<Vec<Test>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
enum Type {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize)]
struct Test {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Value>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Extension {
    Text {
        path: String,
        r#in: String,
        out: String,
        timelimit: Option<String>,
        r#match: Option<Value>,
    },
    /// The tool downloads them into its own cache, and uses them only when asked.
    SystemTestCases,
}

pub fn locate(listing: &Listing) -> Vec<Link> {
    let is_rust = |path: &PathBuf| path.extension().is_some_and(|own| own == "rs");
    if !listing.programs.iter().any(is_rust) {
        return Vec::new();
    }
    let Some(package) = listing.folder.ancestors().take(4).find(|folder| folder.join(MANIFEST).is_file())
    else {
        return Vec::new();
    };
    // Cargo itself will say what is wrong with a manifest.
    let manifest: Value = saved::toml(&package.join(MANIFEST)).unwrap_or_default();
    let named =
        manifest["package"]["metadata"]["cargo-compete"]["config"].as_str().map(|path| package.join(path));
    let mut places = named.into_iter().chain(package.ancestors().map(|folder| folder.join(SETTINGS)));
    let settings = places.find(|file| file.is_file());
    let pattern = settings.as_deref().map(pattern_in).transpose();
    let base = settings.as_deref().and_then(Path::parent).unwrap_or(package);
    let links =
        listing.programs.iter().enumerate().filter(|(_, path)| is_rust(path)).filter_map(|(index, path)| {
            let file = match &pattern {
                Ok(pattern) => base.join(fill(
                    pattern.as_deref().unwrap_or(USUAL_PLACE),
                    &names_of(package, &manifest, path),
                )?),
                // Reading it then says why the cases cannot be found.
                Err(_) => settings.clone()?,
            };
            Some(Link { program: Some(index), files: vec![file.real_path().ok()?] })
        });
    links.collect()
}

fn pattern_in(settings: &Path) -> Result<String, Broken> {
    let pattern = saved::toml::<Value>(settings)?["test-suite"].as_str().unwrap_or(USUAL_PLACE).to_owned();
    let unknown = || {
        Broken::at(settings)(format!("`test-suite` has a variable or a filter that is not known: {pattern}"))
    };
    fill(&pattern, &names_of(settings, &Value::Null, settings)).ok_or_else(unknown)?;
    Ok(pattern)
}

/// The values of the pattern's variables for one binary.
fn names_of(package: &Path, manifest: &Value, source: &Path) -> [(&'static str, String); 6] {
    let own = if source.ends_with("main.rs") {
        source.parent().filter(|own| !own.ends_with("src"))
    } else {
        Some(source)
    };
    let stem = own.unwrap_or(package).file_stem().unwrap_or_default().to_string_lossy();
    let mut binaries = manifest["bin"].as_array().into_iter().flatten();
    let binary =
        binaries.find(|binary| binary["path"].as_str().is_some_and(|path| package.join(path) == source));
    let name = binary.and_then(|binary| binary["name"].as_str()).unwrap_or(&stem);
    // The key is the binary's name, or in older packages its alias.
    let mut entries =
        manifest["package"]["metadata"]["cargo-compete"]["bin"].as_object().into_iter().flatten();
    let entry = entries.find(|(key, entry)| entry["name"].as_str().unwrap_or(key) == name);
    let alias = entry.map_or(&*stem, |(key, entry)| entry["alias"].as_str().unwrap_or(key));
    let contest = manifest["package"]["name"].as_str().unwrap_or_default();
    let folder = package.to_string_lossy();
    [
        ("manifest_dir", &*folder),
        ("bin_name", name),
        ("bin_alias", alias),
        ("problem", alias),
        ("contest", contest),
        ("package_name", contest),
    ]
    .map(|(variable, value)| (variable, value.to_owned()))
}

/// The few forms of Liquid that such a pattern uses: `{{ bin_alias | kebabcase }}`.
fn fill(pattern: &str, names: &[(&str, String)]) -> Option<String> {
    let mut parts = pattern.split("{{");
    let mut path = parts.next()?.to_owned();
    for part in parts {
        let (expression, after) = part.split_once("}}")?;
        let mut words = expression.split('|').map(str::trim);
        let variable = words.next()?;
        let value = names.iter().find(|(name, _)| *name == variable)?.1.clone();
        path += &words.try_fold(value, |value, filter| match filter {
            "kebabcase" => Some(value.to_lowercase().replace('_', "-")),
            "downcase" => Some(value.to_lowercase()),
            "upcase" => Some(value.to_uppercase()),
            _ => None,
        })?;
        path += after;
    }
    Some(path)
}

pub fn read(files: &[PathBuf], _: &Path, saved: &mut Saved) -> Result<(), Broken> {
    for file in files {
        if file.extension().is_some_and(|own| own == "toml") {
            pattern_in(file)?;
        }
        let tree = parse_yaml(&saved::text_of(file)?).map_err(Broken::at(file))?;
        let suite: TestSuite = serde_json::from_value(tree).map_err(Broken::at(file))?;
        suite.add_to(file.parent().unwrap_or(file), saved).map_err(Broken::at(file))?;
    }
    Ok(())
}

impl TestSuite {
    fn add_to(self, folder: &Path, saved: &mut Saved) -> Result<(), String> {
        saved.limits.time = self.timelimit.as_deref().map(parse_duration).transpose()?;
        match self.r#type {
            Type::Batch => saved.comparison = comparison(self.r#match.as_ref(), saved)?,
            Type::Interactive => saved.note_interactive(),
            Type::Unsubmittable => {}
        }
        let rule = |timelimit: Option<String>, own: Option<Value>, saved: &mut Saved| {
            if timelimit.is_some() && timelimit != self.timelimit {
                saved.remarks.push("a `timelimit` of single cases is not used".into());
            }
            Ok::<_, String>(comparison(own.as_ref(), saved)?.or(saved.comparison).unwrap_or_default())
        };
        for Test { name, r#in, out, timelimit, r#match } in self.cases.unwrap_or_default() {
            let comparison = rule(timelimit, r#match, saved)?;
            if let Some(case) = saved.add(name, r#in.as_bytes(), out.as_deref().map(str::as_bytes)) {
                case.rules.comparison = comparison;
            }
        }
        for extension in self.extend.unwrap_or_default() {
            let Extension::Text { path, r#in, out, timelimit, r#match } = extension else { continue };
            let comparison = rule(timelimit, r#match, saved)?;
            for mut case in pairs_in(&folder.join(path).components().collect::<PathBuf>(), &r#in, &out)? {
                case.rules.comparison = comparison;
                saved.cases.push(case);
            }
        }
        Ok(())
    }
}

fn comparison(written: Option<&Value>, saved: &mut Saved) -> Result<Option<Comparison>, String> {
    let Some(written) = written else { return Ok(None) };
    let of_mode = |mode| Comparison { mode, ..Comparison::default() };
    Ok(Some(match (written.as_str(), written.get("Float")) {
        (Some("Lines"), _) => of_mode(Mode::Lines),
        (Some("Exact"), _) => of_mode(Mode::Exact),
        (Some("SplitWhitespace"), _) => of_mode(Mode::Tokens),
        (_, Some(errors)) => {
            let error = |key: &str| errors[key].as_str().map(parse_margin).transpose();
            saved::within(error("absolute_error")?, error("relative_error")?)?
        }
        _ if written.get("Checker").is_some() => {
            saved.note_checker();
            of_mode(Mode::Lines)
        }
        _ => {
            return Err(format!(
                "`match` is {written}, and not Lines, Exact, SplitWhitespace, Float or Checker"
            ));
        }
    }))
}

/// The files that two globs match, paired by their names without the extension.
fn pairs_in(folder: &Path, inputs: &str, answers: &str) -> Result<Vec<Case>, String> {
    let files = walk::list(folder, usize::MAX, |_| true);
    let matching = |written: &str| -> BTreeMap<String, Data> {
        let glob = Glob::new(written.trim_start_matches('/'));
        let matches = if written.contains('/') { Glob::matches_exactly } else { Glob::matches_end };
        let found = files.iter().filter(|file| file.kind != Kind::Folder && matches(&glob, &file.name));
        let stem =
            |path: &Path| walk::name_below(Path::new(""), path.file_stem().unwrap_or_default().as_ref());
        found.map(|file| (stem(&file.path), Data::File(file.path.clone()))).collect()
    };
    let mut answers = matching(answers);
    let each = matching(inputs).into_iter();
    let mut cases: Vec<Case> = each
        .map(|(name, input)| Case { answer: answers.remove(&name), name, input, ..Case::default() })
        .collect();
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    answers
        .into_keys()
        .next()
        .map_or(Ok(cases), |name| Err(format!("under `extend`, the answer `{name}` has no input")))
}
