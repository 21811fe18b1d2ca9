//! `problem.yaml`. Packages mix the versions' keys, so each key is read in every version.

use std::time::Duration;

use super::yaml::Yaml;
use super::{ICPC_FILE, Package};
use crate::config::{ConfigError, parse_duration, parse_size, read_text};
use crate::suite::Timing;

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
                    rights_owner embargo_until limits validation validator_flags grading scoring keywords \
                    languages libraries allow_file_writing constants";
const LIMITS: &str = "time_limit time_resolution time_multipliers time_multiplier time_safety_margin memory \
                      output code compilation_time compilation_memory validation_time validation_memory \
                      validation_output validation_passes";

#[derive(Default)]
pub struct Manifest {
    pub is_legacy: bool,
    pub is_scored: bool,
    pub is_interactive: bool,
    /// Whether `validation` asks for the package's own validator; None when it is not there.
    pub is_custom: Option<bool>,
    pub has_custom_scores: bool,
    pub validator_flags: Vec<String>,
    /// `grading`, whose keys once stood for those of every `testdata.yaml`.
    pub grading: Yaml,
    /// Each `{{name}}` with its value.
    pub constants: Vec<(String, String)>,
    /// What cannot be graded. It is reported once the solutions are known.
    pub unsupported: Option<ConfigError>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    PassFail,
    Scoring,
    Interactive,
    MultiPass,
    SubmitAnswer,
    Default,
    Custom,
    Score,
}

pub fn read(package: &mut Package) -> Result<Manifest, ConfigError> {
    use Kind::*;
    let path = package.folder.join(ICPC_FILE);
    let yaml = Yaml::read(&path, package.label(&path), &[])?;
    package.problem.warnings.extend(yaml.unknown_keys(KEYS.split(' ')));
    let versions = [
        ("legacy", true),
        ("legacy-icpc", true),
        ("2023-07-draft", false),
        ("2023-07", false),
        ("2025-09-draft", false),
        ("2025-09", false),
        ("draft", false),
    ];
    let is_legacy = yaml.choice("problem_format_version", &versions)?.unwrap_or(true);

    let shared = [("interactive", Interactive), ("multi-pass", MultiPass)];
    let types = [("pass-fail", PassFail), ("scoring", Scoring), ("submit-answer", SubmitAnswer)];
    let validations = [("default", Default), ("custom", Custom), ("score", Score)];
    let mut kinds = Vec::new();
    for (key, own) in [("type", types), ("validation", validations)] {
        for word in yaml.words(key)?.unwrap_or_default() {
            kinds.push(yaml.pick(key, &word, &[&own[..], &shared].concat())?);
        }
    }
    let is = |kind| kinds.contains(&kind);
    if is(PassFail) && is(Scoring) {
        return Err(yaml.error("type", "is both pass-fail and scoring; keep one"));
    }

    let limits = yaml.table("limits")?;
    read_limits(package, &limits, is_legacy)?;
    let passes = limits.number("validation_passes", 1.0, 1e6)?.unwrap_or(2.0);
    package.problem.passes = is(MultiPass).then_some(passes as usize);
    Ok(Manifest {
        is_legacy,
        is_scored: is(Scoring),
        is_interactive: is(Interactive),
        is_custom: match is(Custom) || is(Interactive) || is(MultiPass) {
            true => Some(true),
            false => is(Default).then_some(false),
        },
        has_custom_scores: is(Score),
        validator_flags: yaml.words("validator_flags")?.unwrap_or_default(),
        grading: yaml.table(if yaml.has("scoring") { "scoring" } else { "grading" })?,
        constants: constants(&yaml.table("constants")?)?,
        unsupported: is(SubmitAnswer)
            .then(|| yaml.error("type", "is submit-answer, which is not implemented")),
    })
}

fn read_limits(package: &mut Package, limits: &Yaml, is_legacy: bool) -> Result<(), ConfigError> {
    fn parsed<T>(
        yaml: &Yaml,
        key: &str,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, ConfigError> {
        let checked =
            |text: String| parse(&text).map_err(|cause| yaml.error(key, format!("is wrong: {cause}")));
        yaml.text(key)?.map(checked).transpose()
    }
    let time = match parsed(limits, "time_limit", parse_duration)? {
        Some(time) => Some(time),
        None => time_from_other_files(package)?,
    };
    package.time_is_stated |= time.is_some();
    let problem = &mut package.problem;
    problem.warnings.extend(limits.unknown_keys(LIMITS.split(' ')));
    problem.limits.time = time.unwrap_or(problem.limits.time);
    problem.limits.memory = parsed(limits, "memory", parse_size)?.unwrap_or(problem.limits.memory);
    problem.limits.output = parsed(limits, "output", parse_size)?.unwrap_or(problem.limits.output);
    problem.checker_time =
        parsed(limits, "validation_time", parse_duration)?.or(Some(Duration::from_secs(60)));

    let multipliers = limits.table("time_multipliers")?;
    let factor = |new: &str, old: &str, default: f64| {
        let written = multipliers.number(new, 1.0, 1000.0)?.or(limits.number(old, 1.0, 1000.0)?);
        Ok::<_, ConfigError>(written.unwrap_or(default))
    };
    problem.timing = Some(Timing {
        is_derived: true,
        multiplier: factor("ac_to_time_limit", "time_multiplier", if is_legacy { 5.0 } else { 2.0 })?,
        margin: factor("time_limit_to_tle", "time_safety_margin", if is_legacy { 2.0 } else { 1.5 })?,
        resolution: parsed(limits, "time_resolution", parse_duration)?.unwrap_or(Duration::from_secs(1)),
    });
    Ok(())
}

/// Where DOMjudge keeps the limit.
fn time_from_other_files(package: &Package) -> Result<Option<Duration>, ConfigError> {
    for name in [".timelimit", "domjudge-problem.ini"] {
        let path = package.folder.join(name);
        if !path.exists() {
            continue;
        }
        let text = read_text(&path).map_err(|cause| package.error(&path, cause))?;
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        let written = match name {
            ".timelimit" => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case("timelimit")).map(|pair| pair.1),
        };
        if let Some(written) = written {
            let time = parse_duration(written.trim().trim_matches(['\'', '"']));
            return time.map(Some).map_err(|cause| package.error(&path, cause));
        }
    }
    Ok(None)
}

fn constants(table: &Yaml) -> Result<Vec<(String, String)>, ConfigError> {
    let mut constants = Vec::new();
    let mut add = |name: String, value: Option<String>| {
        constants.extend(value.map(|value| (format!("{{{{{name}}}}}"), value)));
    };
    for name in table.keys() {
        if table.has_table(name) {
            let variants = table.table(name)?;
            add(name.into(), variants.text("value")?);
            for variant in variants.keys() {
                add(format!("{name}.{variant}"), variants.text(variant)?);
            }
        } else {
            add(name.into(), table.text(name)?);
            add(format!("{name}.value"), table.text(name)?);
        }
    }
    Ok(constants)
}
