//! The CI pipelines that `grader init --ci` writes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    GitHub,
    GitLab,
}

/// Each file's path from the repository's root, and its text. With `shards`, that many jobs grade
/// side by side and one more merges their reports.
pub fn files(host: Host, shards: Option<usize>) -> Vec<(&'static str, String)> {
    macro_rules! template {
        ($name:literal) => {
            include_str!(concat!("../../templates/ci/", $name))
        };
    }
    let (path, template) = match (host, shards) {
        (Host::GitHub, None) => (".github/workflows/grade.yml", template!("github.yml")),
        (Host::GitHub, Some(_)) => (".github/workflows/grade.yml", template!("github-shards.yml")),
        (Host::GitLab, None) => (".gitlab-ci.yml", template!("gitlab.yml")),
        (Host::GitLab, Some(_)) => (".gitlab-ci.yml", template!("gitlab-shards.yml")),
    };
    let install = match host {
        Host::GitHub => indented(template!("install.sh"), 10),
        Host::GitLab => indented(template!("install.sh"), 6),
    };
    let count = shards.unwrap_or(1).max(1);
    let indices: Vec<_> = (1..=count).map(|index| index.to_string()).collect();
    let text = template
        .replace("@INSTALL@", &install)
        .replace("@COUNT@", &count.to_string())
        .replace("@INDICES@", &indices.join(", "));
    vec![(path, text)]
}

/// A script, without its `#!` line, to stand in a YAML block at this depth.
fn indented(script: &str, depth: usize) -> String {
    script.lines().skip(1).collect::<Vec<_>>().join(&format!("\n{}", " ".repeat(depth)))
}
