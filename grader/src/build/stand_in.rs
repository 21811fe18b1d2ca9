//! Our own `<bits/stdc++.h>`, which most contest C++ includes and Apple's Clang lacks.

use std::fs;

use tempfile::TempDir;

use crate::cache::{Cache, CacheError};

/// The variable through which any C++ build finds it, also one that calls `make`.
pub const SEARCH_VARIABLE: &str = "CPLUS_INCLUDE_PATH";
const HEADER: &str = include_str!("../../templates/include/bits/stdc++.h");

/// A folder that holds the header.
pub fn folder(cache: &Cache) -> Result<TempDir, CacheError> {
    cache.require_listable("the compiler")?;
    let folder = cache.temporary_folder()?;
    let bits = folder.path().join("bits");
    let written = fs::create_dir(&bits).and_then(|()| fs::write(bits.join("stdc++.h"), HEADER));
    written.map(|()| folder).map_err(|cause| cache.error(cause))
}
