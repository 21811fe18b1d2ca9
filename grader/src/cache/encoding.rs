//! The one encoding of values for keys. It is derived, so a new field cannot be left out.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::ser::Formatter;

use super::digest::Digest;
use crate::model::slashed_bytes;

/// A path in a key.
#[derive(Serialize)]
pub struct Named<'a>(#[serde(serialize_with = "crate::model::as_path")] pub &'a Path);

impl Digest {
    /// Adds every field of a value. Paths, which [`crate::model::as_path`] marks, count from `root`,
    /// so that two checkouts of a project agree wherever they lie.
    pub fn add_value(&mut self, value: &(impl Serialize + ?Sized), root: &Path) -> &mut Self {
        let mut encoded = Vec::new();
        let root = root.join("");
        let root = slashed_bytes(&root);
        let formatter = FromRoot(&root);
        // A key that was cut short would pass for that of another value.
        value
            .serialize(&mut serde_json::Serializer::with_formatter(&mut encoded, formatter))
            .expect("keys are made of values that always encode");
        self.add(encoded)
    }

    pub fn with_value(mut self, value: &(impl Serialize + ?Sized), root: &Path) -> Self {
        self.add_value(value, root);
        self
    }
}

/// Holds the root, with a separator at its end.
struct FromRoot<'a>(&'a [u8]);

impl Formatter for FromRoot<'_> {
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, path: &[u8]) -> io::Result<()> {
        let is_root = self.0.len() == path.len() + 1 && self.0.starts_with(path);
        let below = if is_root { &[] } else { path.strip_prefix(self.0).unwrap_or(path) };
        write!(out, "{}:", below.len()).and_then(|()| out.write_all(below))
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::model::as_path;

    #[derive(Serialize)]
    struct Sample(#[serde(serialize_with = "as_path")] PathBuf, f64);

    fn key(root: &str, path: &str, number: f64) -> String {
        Digest::new("test").with_value(&Sample(path.into(), number), root.as_ref()).hex()
    }

    #[test]
    fn a_key_depends_on_every_field_but_not_on_the_root() {
        assert_eq!(key("/a", "/a/x/1.in", 0.5), key("/b/c", "/b/c/x/1.in", 0.5));
        assert_eq!(key("/a", "/a", 0.5), key("/b/c", "/b/c", 0.5));
        assert_ne!(key("/a", "/a/x/1.in", 0.5), key("/a", "/a/x/1.in", 0.25));
        assert_ne!(key("/a", "/a/x/1.in", 0.5), key("/a", "/a/y/1.in", 0.5));
        assert_ne!(key("/a", "/ab/1.in", 0.5), key("/a", "/a/b/1.in", 0.5));
    }
}
