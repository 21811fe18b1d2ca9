//! Values that may be written as one string or as a list.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One string, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a string in quotes, or a list of them; a key with a dot in it needs quotes too"
)]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn items(&self) -> &[String] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

/// Arguments: a list, or a string that is split as a shell would, with nothing expanded.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "OneOrMany")]
pub struct Words(pub Vec<String>);

impl TryFrom<OneOrMany> for Words {
    type Error = String;

    fn try_from(written: OneOrMany) -> Result<Self, String> {
        match written {
            OneOrMany::One(text) => {
                split_words(&text).map(Self).ok_or(format!("`{text}` has an unclosed quote"))
            }
            OneOrMany::Many(words) => Ok(Self(words)),
        }
    }
}

/// As a shell would, but the backslashes of a path such as `C:\mingw\bin` are separators.
pub fn split_words(text: &str) -> Option<Vec<String>> {
    let slashed = |word: &str| match word.trim_start_matches("-I").trim_start_matches("-L").as_bytes() {
        [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic() => word.replace('\\', "/"),
        _ => word.to_owned(),
    };
    shlex::split(&text.split_inclusive(char::is_whitespace).map(slashed).collect::<String>())
}
