//! A problem's own `build` and `run`, which take the place of its solutions' language.

use serde::Serialize;

use super::languages::check_word;
use super::words::Words;
use super::{ConfigError, Inputs, Language, Located};

/// The language of a solution that has no source in a known one.
const NAME: &str = "custom";
/// They lead out of the solution's copy.
const FOREIGN_PLACEHOLDERS: [&str; 4] = ["{root}", "{main}", "{cache}", "{home}"];

#[derive(Clone, Debug, Serialize)]
pub struct Commands {
    build: Vec<String>,
    run: Vec<String>,
}

impl Commands {
    /// None when neither is set. An empty one takes back an earlier layer's.
    pub(super) fn of(
        build: Option<&Located<Vec<String>>>,
        run: Option<&Located<Vec<String>>>,
    ) -> Result<Option<Self>, ConfigError> {
        let [build, run] = [build, run].map(|command| command.filter(|command| !command.value.is_empty()));
        for command in build.iter().chain(&run) {
            command
                .value
                .iter()
                .try_for_each(|word| check(word))
                .map_err(|cause| command.place.error(cause))?;
        }
        let run = match (build, run) {
            (_, Some(run)) => run.value.clone(),
            (Some(build), None) if build.value.iter().any(|word| word.contains("{binary}")) => {
                vec!["{binary}".into()]
            }
            (Some(build), None) => {
                return Err(build
                    .place
                    .error("`build` needs a `run` that starts what it makes, such as \"./main\""));
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { build: build.map(|build| build.value.clone()).unwrap_or_default(), run }))
    }

    /// A solution keeps what its language allows and sets, such as a JVM's further memory.
    pub fn over(&self, own: Option<&Language>) -> Language {
        let own = own.cloned().unwrap_or_else(|| Language { name: NAME.into(), ..Language::default() });
        Language {
            build: Words(self.build.clone()),
            run: Words(self.run.clone()),
            works_in_copy: true,
            has_custom_build: true,
            is_changed: true,
            inputs: Inputs::Anything,
            needs: Vec::new(),
            install: String::new(),
            sanitize: Words::default(),
            finds_crashes: false,
            cargo: false,
            precompile: None,
            without_flags: None,
            ..own
        }
    }
}

fn check(word: &str) -> Result<(), String> {
    if let Some(placeholder) = FOREIGN_PLACEHOLDERS.iter().find(|placeholder| word.contains(**placeholder)) {
        return Err(format!(
            "a problem's commands have no `{placeholder}`; put the files that they need under `include`"
        ));
    } else if word.contains("*.") && !word.contains(' ') {
        return Err(format!(
            "commands run without a shell, so `{word}` is not expanded; write {{source}}, or [\"sh\", \"-c\", \"…\"]"
        ));
    }
    check_word(word)
}
