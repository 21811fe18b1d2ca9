//! A program as a folder of files that builds anywhere.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use crate::build::{contents_of_copy, entry_of_copy};
use crate::config::Language;
use crate::model::slashed;
use crate::setter::{Result, refuse};
use crate::suite::{Outline, ReadScope, Source};

pub struct Bundle {
    pub files: BTreeMap<String, Vec<u8>>,
    pub entry: String,
}

pub fn has_headers(language: &Language) -> bool {
    language.is_header(Path::new("any.h"))
}

impl Bundle {
    pub fn of(source: &Source) -> Result<Self> {
        let copy: BTreeMap<PathBuf, Vec<u8>> = contents_of_copy(source)?.into_iter().collect();
        let entry = entry_of_copy(source);
        if source.language.as_deref().is_some_and(has_headers) {
            return flattened(source, &copy, &entry);
        }
        let mut bundle = Self {
            files: copy.into_iter().map(|(path, bytes)| (slashed(path), bytes)).collect(),
            entry: slashed(entry),
        };
        if source.path == source.entry {
            bundle.add_neighbours(&source.entry, source.read_scope == ReadScope::Judge);
        }
        Ok(bundle)
    }

    /// The modules and the packages beside a script that it imports, and for a judge's program the
    /// files there that it names.
    fn add_neighbours(&mut self, script: &Path, with_data: bool) {
        let (folder, mut unread) =
            (script.with_file_name(""), self.files.values().cloned().collect::<Vec<_>>());
        while let Some(text) = unread.pop() {
            let text = text.to_str_lossy();
            let imports = text.lines().filter(|line| {
                ["import ", "from ", "mod "].iter().any(|word| line.trim_start().starts_with(word))
            });
            let words = imports
                .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
            let modules =
                words.filter(|word| !word.is_empty()).map(|word| folder.join(word)).flat_map(|stem| {
                    let within =
                        WalkDir::new(&stem).min_depth(1).into_iter().flatten().map(DirEntry::into_path);
                    let sources = within.filter(|file| file.extension() == script.extension());
                    sources.chain([stem.with_extension(script.extension().unwrap_or_default())])
                });
            let named =
                text.split(['"', '\'', '/', '\n']).filter(|_| with_data).map(|name| folder.join(name));
            for file in modules.chain(named).filter(|file| file.is_file()) {
                let key = slashed(file.strip_prefix(&folder).unwrap_or(&file));
                if let (false, Ok(bytes)) = (self.files.contains_key(&key), fs::read(&file)) {
                    unread.extend((file.extension() == script.extension()).then(|| bytes.clone()));
                    self.files.insert(key, bytes);
                }
            }
        }
    }

    /// The files that a compiler or an interpreter is given.
    pub fn sources(&self, language: &Language) -> Vec<&str> {
        let is_further = |name: &&String| {
            language.compiles_all && **name != self.entry && language.claims(Path::new(name))
        };
        [&self.entry].into_iter().chain(self.files.keys().filter(is_further)).map(String::as_str).collect()
    }
}

/// Judges build C and C++ from one folder with no include path, so each header moves beside the sources.
fn flattened(source: &Source, copy: &BTreeMap<PathBuf, Vec<u8>>, entry: &Path) -> Result<Bundle> {
    // With this, a path in the copy also leads to what lies around the original.
    let top = match &source.overlay {
        Some(overlay) if overlay.below != Path::new("") => PathBuf::from("/copy"),
        _ if source.path == source.entry => source.path.with_file_name(""),
        _ => source.path.clone(),
    };
    let read = |path: &Path| {
        path.strip_prefix(&top).ok().and_then(|name| copy.get(name).cloned()).or_else(|| fs::read(path).ok())
    };
    let language = source.language.as_deref();
    let mut folders: Vec<PathBuf> = source.header_folders.iter().map(|folder| top.join(folder)).collect();
    folders.extend(language.into_iter().flat_map(Language::include_folders).map(PathBuf::from));
    let includes = |path: &Path| {
        let outline = Outline::of(&read(path).unwrap_or_default().to_str_lossy(), false, &[]);
        let found = outline.includes.into_iter().filter_map(|include| {
            let beside = include.is_quoted.then(|| path.with_file_name(""));
            let file = beside
                .iter()
                .chain(&folders)
                .map(|folder| include.in_folder(folder))
                .find(|file| read(file).is_some())?;
            Some((include, file))
        });
        found.collect::<Vec<_>>()
    };
    let is_source = |path: &Path| language.is_some_and(|language| language.claims(path));
    let mut unread: Vec<PathBuf> =
        copy.keys().filter(|name| is_source(name) || *name == entry).map(|name| top.join(name)).collect();
    let included: Vec<PathBuf> =
        unread.iter().flat_map(|path| includes(path)).map(|(_, file)| file).collect();
    unread.retain(|path| !included.contains(path));
    let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut names: HashMap<PathBuf, String> =
        unread.iter().map(|path| (path.clone(), file_name(path))).collect();
    let mut files = BTreeMap::new();
    while let Some(path) = unread.pop() {
        let mut text = read(&path).unwrap_or_default();
        for (include, file) in includes(&path) {
            if !names.contains_key(&file) {
                // A judge would compile an included source a second time.
                let mut name = file_name(&file) + if is_source(&file) { ".h" } else { "" };
                while names.values().any(|taken| *taken == name) {
                    name.insert_str(0, "other_");
                }
                names.insert(file.clone(), name);
                unread.push(file.clone());
            }
            let written = if include.is_quoted {
                format!("\"{}\"", include.name)
            } else {
                format!("<{}>", include.name)
            };
            text = text.replace(written, format!("\"{}\"", names[&file]));
        }
        if files.insert(names[&path].clone(), text).is_some() {
            return refuse(format!("{} has two sources called {}", source.label, names[&path]));
        }
    }
    let data = copy
        .iter()
        .filter(|(name, _)| !is_source(name) && !language.is_some_and(|language| language.is_header(name)));
    files.extend(data.map(|(name, bytes)| (slashed(name), bytes.clone())));
    Ok(Bundle { files, entry: file_name(entry) })
}
