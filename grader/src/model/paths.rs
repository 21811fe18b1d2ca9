//! Paths, spelt the same way on every system.

use std::borrow::Cow;
use std::io;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};

use bstr::ByteSlice;
use serde::Serializer;

pub trait RealPath {
    /// The path past every link. On Windows, `canonicalize` starts it with `\\?\`, which few programs take.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// With `/` between its parts.
pub fn slashed_bytes(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if MAIN_SEPARATOR == '/' { bytes.into() } else { bytes.replace(MAIN_SEPARATOR_STR, "/").into() }
}

/// The same, as text.
pub fn slashed(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&slashed_bytes(path.as_ref())).into_owned()
}

/// For `#[serde(serialize_with)]`: marks a path, which a key then counts from the project's root.
pub fn as_path<S: Serializer>(path: &impl AsRef<Path>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&slashed_bytes(path.as_ref()))
}

/// Whether Windows takes a file of this name for a device, whatever its extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'])
}
