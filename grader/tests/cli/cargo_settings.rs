//! Cargo's own settings, beside the project's flags and the cache.

use crate::kit::*;

#[test]
fn flags_are_added_to_those_that_cargo_has() {
    let project = Project::with_sum(1);
    project
        .write("judge.toml", "[defaults]\nflags.rust = ['--verbose', '--cfg', 'ours=\"a b\"']")
        .write("solutions/Cargo.toml", MANIFEST)
        .write(
            "solutions/src/bin/sum.rs",
            "#[cfg(all(ours = \"a b\", theirs, not(unused)))] fn main() { print!(\"3\") }",
        );
    for settings in [
        "build.rustflags = ['--cfg', 'theirs']",
        "build.rustflags = '--cfg theirs'",
        "target.'cfg(unix)'.rustflags = ['--cfg', 'theirs']\nbuild.rustflags = '--cfg unused'",
        "target.'cfg(target_family = \"unix\")'.rustflags = '--cfg theirs'",
        "target.'cfg(unix)'.rustflags = ''\nbuild.rustflags = '--cfg theirs'",
        "target.'cfg(unix)'.rustflags = '--cfg theirs'\ntarget.'cfg(all())'.rustflags = '-g'",
        "target.wasm32-wasip1.rustflags = ['--cfg', 'unused']\nbuild.rustflags = ['--cfg', 'theirs']",
    ] {
        project.write(".cargo/config.toml", settings);
        assert_eq!(project.grade(&[], 0).verdicts(), "sum.rs AC", "{settings}");
    }
}

#[test]
fn cargo_s_settings_above_a_linked_package_count() {
    let project = Project::with_sum(1);
    let own_command = "[languages.rust]\nbuild = 'rustc -Dmissing_docs -o {binary} {source}'";
    project
        .write("judge.toml", format!("[defaults]\nflags.rust = '--cfg ours'\n{own_command}"))
        .write("rust/package/Cargo.toml", MANIFEST)
        .write("rust/package/src/bin/sum.rs", "#[cfg(all(ours, not(theirs)))] fn main() { print!(\"3\") }");
    std::os::unix::fs::symlink("rust/package", project.root.join("solutions")).unwrap();
    assert_eq!(project.grade(&[], 0).verdicts(), "sum.rs AC");
    project.write("rust/.cargo/config.toml", "build.rustflags = '--cfg theirs'");
    assert_eq!(project.grade(&[], 1).verdicts(), "sum.rs CE");
}

#[test]
fn another_cargo_home_or_included_file_builds_again() {
    let mut project = Project::with_sum(1);
    project
        .write("solutions/Cargo.toml", MANIFEST)
        .write("solutions/.cargo/config.toml", "include = ['more.toml']")
        .write("solutions/src/bin/sum.rs", "#[cfg(right)] fn main() { print!(\"3\") }");
    for (name, code, verdict) in [("right", 0, "sum.rs AC"), ("wrong", 1, "sum.rs CE")] {
        project.write("solutions/.cargo/more.toml", format!("build.rustflags = '--cfg {name}'"));
        assert_eq!(project.grade(&[], code).verdicts(), verdict);
    }
    project.write("solutions/.cargo/config.toml", "");
    for (name, code, verdict) in [("right", 0, "sum.rs AC"), ("wrong", 1, "sum.rs CE")] {
        project.write(&format!("../{name}/config.toml"), format!("build.rustflags = '--cfg {name}'"));
        let home = project.root.with_file_name(name);
        assert_eq!(project.set_env("CARGO_HOME", home.display()).grade(&[], code).verdicts(), verdict);
    }
}

#[test]
fn flags_suit_a_macro_and_a_command_too_long_for_the_system() {
    let project = Project::with_sum(1);
    let features: String = (0..1500).map(|number| format!("f{number:0100} = []\n")).collect();
    project
        .write("judge.toml", "[defaults]\nflags.rust = '--cfg ours -C target-feature=+crt-static'")
        .write(
            "solutions/Cargo.toml",
            format!("{MANIFEST}[dependencies]\nhelp.path = '../help'\n[features]\n{features}"),
        )
        .write("help/Cargo.toml", format!("{}[lib]\nproc-macro = true", MANIFEST.replace("mine", "help")))
        .write("help/src/lib.rs", "")
        .write("solutions/src/bin/sum.rs", "#[cfg(ours)] fn main() { print!(\"3\") }");
    assert_eq!(project.grade(&[], 0).verdicts(), "sum.rs AC");
}

#[test]
fn another_home_folder_builds_again() {
    let project = Project::with_sum(1);
    project
        .write("solutions/Cargo.toml", MANIFEST)
        .write("solutions/src/bin/sum.rs", "#[cfg(right)] fn main() { print!(\"3\") }");
    for (name, code, verdict) in [("right", 0, "sum.rs AC"), ("wrong", 1, "sum.rs CE")] {
        project.write(&format!("../{name}/.cargo/config.toml"), format!("build.rustflags = '--cfg {name}'"));
        let mut command = project.command(&["run", "--json"]);
        command.env_remove("CARGO_HOME").env("HOME", project.root.with_file_name(name));
        assert_eq!(Done::from(command.output().unwrap()).expecting(code).graded().verdicts(), verdict);
    }
}
