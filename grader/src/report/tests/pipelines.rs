//! The pipelines that `init --ci` writes.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::report::pipeline::{Host, files};

fn parsed(host: Host, shards: Option<usize>) -> Value {
    serde_saphyr::from_str(&files(host, shards)[0].1).unwrap()
}

#[test]
fn this_repository_uses_the_github_pipeline_as_it_is() {
    for (path, text) in files(Host::GitHub, None) {
        let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
        assert_eq!(std::fs::read_to_string(committed).unwrap(), text);
    }
}

#[test]
fn each_shard_has_a_job() {
    let (github, gitlab) = (parsed(Host::GitHub, Some(3)), parsed(Host::GitLab, Some(3)));
    assert_eq!(github["jobs"]["shard"]["strategy"]["matrix"]["shard"], json!([1, 2, 3]));
    assert_eq!(gitlab["shard"]["parallel"], 3);
    assert!(github.to_string().contains("$SHARD/3"));
    assert_eq!(gitlab["merge"]["artifacts"], parsed(Host::GitLab, None)["grade"]["artifacts"]);
}

/// Runs the install step in a project with a `cargo` that only prints its arguments.
fn install(manifest: &str, url: &str) -> Result<String, String> {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("grader")).unwrap();
    std::fs::write(dir.path().join("grader/Cargo.toml"), manifest).unwrap();
    let step = parsed(Host::GitLab, None)["grade"]["script"][0].as_str().unwrap().to_owned();
    let script = format!("cargo() {{ echo \"$@\"; }}\n{step}");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(&dir).envs([("GRADER_TOOLS", "tools"), ("GRADER_GIT_URL", url)]);
    let output = shell.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(err) }
}

#[test]
fn the_install_step_assumes_no_address() {
    assert!(install(include_str!("../../../Cargo.toml"), "").unwrap().ends_with("--path grader\n"));
    assert!(
        install("name = \"other\"", "file:///src").unwrap().ends_with("--git file:///src batch-grader\n")
    );
    assert!(install("name = \"other\"", "").unwrap_err().contains("GRADER_GIT_URL"));
}
