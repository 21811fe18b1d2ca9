//! From a language's command to arguments and an environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::toolchain::{Tool, search_path};
use crate::config::Language;
use crate::model::{KIB, MIB};
use crate::process::{Os, Platform};

/// The JVM refuses a larger stack.
const MAX_NAMED_STACK: u64 = 1024 * MIB;

/// What the placeholders stand for.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub sources: Vec<PathBuf>,
    /// The folder that the build writes.
    pub dir: PathBuf,
    pub root: PathBuf,
    pub main_class: String,
    pub memory: u64,
    pub cache: PathBuf,
}

impl Values {
    /// `{source}` as a word of its own becomes one word for each source.
    pub fn expand_all(&self, words: &[String]) -> Vec<OsString> {
        let expanded = words.iter().map(|word| match word.as_str() {
            "{source}" => self.sources.iter().map(Into::into).collect(),
            word => vec![self.expand(word)],
        });
        expanded.flatten().collect()
    }

    /// A word with a space in it is a script for `sh -c`, where a student's file name must not turn into code.
    pub fn expand(&self, word: &str) -> OsString {
        let is_script = word.contains([' ', '\n']);
        let mut expanded = OsString::new();
        let mut rest = word;
        while let Some((before, after)) = rest.split_once('{') {
            expanded.push(before);
            match after.split_once('}').and_then(|(name, after)| Some((self.values(name)?, after))) {
                Some((values, after)) => {
                    let written = &word[..word.len() - rest.len() + before.len()];
                    let each = values
                        .iter()
                        .map(|value| if is_script { quoted(value, written) } else { value.clone() });
                    expanded.push(each.collect::<Vec<_>>().join(" ".as_ref()));
                    rest = after;
                }
                None => {
                    expanded.push("{");
                    rest = after;
                }
            }
        }
        expanded.push(rest);
        expanded
    }

    fn values(&self, name: &str) -> Option<Vec<OsString>> {
        Some(vec![match name {
            "source" => return Some(self.sources.iter().map(Into::into).collect()),
            "binary" => binary_in(&self.dir).into(),
            "dir" => self.dir.clone().into(),
            "root" => self.root.clone().into(),
            "cache" => self.cache.clone().into(),
            "home" => std::env::home_dir().unwrap_or_default().into(),
            "main" => self.main_class.clone().into(),
            "memory" => self.memory.div_ceil(MIB).max(8).to_string().into(),
            "stack_kib" => (self.memory.clamp(MIB, MAX_NAMED_STACK) / KIB).to_string().into(),
            _ => return None,
        }])
    }

    /// Nothing of the user's own environment gets through but the path to shared libraries.
    pub fn environment(&self, language: Option<&Language>, tools: &[Arc<Tool>]) -> Vec<(OsString, OsString)> {
        let mut env = vec![("PATH".into(), search_path(tools)), ("LANG".into(), Os::UTF8_LOCALE.into())];
        env.extend(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"));
        let is_wanted = |name: &str| language.is_some_and(|language| !language.omits(Os::DIFFERENCES, name));
        for (name, value) in
            language.iter().flat_map(|language| &language.env).filter(|(name, _)| is_wanted(name))
        {
            env.retain(|(set, _)| set != name.as_str());
            env.push((name.into(), self.expand(value)));
        }
        env
    }
}

/// What `{binary}` stands for.
pub fn binary_in(folder: &Path) -> PathBuf {
    folder.join("program").with_extension(Os::PROGRAM_EXTENSION)
}

/// A value as one word of a shell script, whichever quotes are open after what is `written`.
fn quoted(value: &OsString, written: &str) -> OsString {
    let text = value.to_string_lossy();
    let word = shlex::try_quote(&text).unwrap_or_default();
    let open = written.chars().fold(None, |open, letter| match (open, letter) {
        (None, '"' | '\'') => Some(letter),
        (Some(quote), _) if quote == letter => None,
        _ => open,
    });
    match open.filter(|_| word != text) {
        Some(quote) => format!("{quote}{word}{quote}").into(),
        None => word.into_owned().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_one_word_in_a_script() {
        let name = "a b'; $(x) \"{dir}.c";
        let values = Values { sources: vec![name.into()], ..Values::default() };
        assert_eq!(
            values.expand_all(&["{source}".into(), "-I{source}".into()]),
            [name, &format!("-I{name}")]
        );
        for script in ["cat {source}", "cat \"{source}\"", "cat '{source}'"] {
            let words = shlex::split(values.expand(script).to_str().unwrap()).unwrap();
            assert_eq!(words, ["cat", name], "{script}");
        }
    }
}
