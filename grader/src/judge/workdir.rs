//! What a program gets besides its input: arguments, and files in its working folder.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::context::Submission;
use crate::process::{Call, Failure, Os, Platform, Worker};
use crate::suite::{Case, Files, Outlet, Problem, Workdir};

/// A solution's call, with the folder that it may only read, if it starts in one.
pub struct Prepared {
    pub call: Call,
    _read_only: Option<TempDir>,
}

/// What is put in a solution's working folder does not count against it.
pub fn prepare(
    problem: &Problem,
    case: &Case,
    solution: &Submission,
    worker: &mut Worker,
) -> Result<Prepared, Failure> {
    let rules = &case.rules;
    let mut call = solution.runnable.call();
    call.args.extend(rules.args.iter().map(Into::into));
    worker.fresh_scratch()?;
    let workdir = problem.conventions.workdir;
    if workdir == Workdir::Empty && rules.files.is_none() {
        return Ok(Prepared { call, _read_only: None });
    }
    let uses_files = problem.task.io().is_some_and(|io| io.input_file.is_some() || io.output_file.is_some());
    let read_only = match workdir {
        Workdir::ReadOnlySubmission if !uses_files => Some(tempfile::tempdir_in(worker.files()?)?),
        _ => None,
    };
    let folder = read_only.as_ref().map_or_else(|| worker.place(""), |folder| folder.path().to_owned());
    let mut bytes = rules.files.as_ref().map_or(Ok(0), |files| give_files(files, &folder))?;
    match workdir {
        Workdir::Empty => {}
        Workdir::Submission | Workdir::ReadOnlySubmission => bytes += link_into(&solution.files, &folder)?,
        Workdir::Build => {
            let io = problem.task.io().into_iter().flat_map(|io| io.input_file.iter().chain(&io.output_file));
            let written = case.side_answers.iter().filter_map(|side| match &side.outlet {
                Outlet::File(name) => Some(name),
                Outlet::Stderr => None,
            });
            let left_out: Vec<&Path> = io.chain(written).map(Path::new).collect();
            bytes += copy_build(&solution.files, &folder, &left_out)
                .map_err(Failure::at("copy", &solution.files))?;
        }
    }
    if read_only.is_some() {
        call.extra.allow_reading(&folder);
        call.folder = Some(folder.into());
    } else {
        call.bounds.disk += bytes;
    }
    Ok(Prepared { call, _read_only: read_only })
}

/// Puts a writable copy of a case's files in a folder, and returns their size.
pub fn give_files(files: &Files, target: &Path) -> Result<u64, Failure> {
    match files {
        Files::Folder(folder) => copy_into(folder, target).map_err(Failure::at("copy", folder)),
        Files::Texts(texts) => texts.iter().try_fold(0, |bytes, (name, text)| {
            let path = target.join(name);
            let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, text));
            written.map(|()| bytes + text.len() as u64).map_err(Failure::at("write", name.as_ref()))
        }),
    }
}

fn copy_into(folder: &Path, target: &Path) -> io::Result<u64> {
    let mut bytes = 0;
    for entry in WalkDir::new(folder).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = target.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            // `fs::copy` would keep a file read-only.
            bytes += io::copy(&mut File::open(entry.path())?, &mut File::create(&copy)?)?;
            if Os::is_executable(&entry.path().metadata()?) {
                Os::make_executable(&copy)?;
            }
        }
    }
    Ok(bytes)
}

/// The case's files stay. A link is copied as a link, since the build may have pointed it at an answer.
fn copy_build(folder: &Path, target: &Path, left_out: &[&Path]) -> io::Result<u64> {
    let (mut walk, mut bytes) = (WalkDir::new(folder).min_depth(1).into_iter(), 0);
    while let Some(entry) = walk.next().transpose()? {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let (copy, found) = (target.join(name), entry.path().symlink_metadata()?);
        match copy.symlink_metadata() {
            Ok(taken) if found.is_dir() && taken.is_dir() => continue,
            Err(_) if !left_out.contains(&name) => {}
            _ if found.is_dir() => {
                walk.skip_current_dir();
                continue;
            }
            _ => continue,
        }
        if found.is_dir() {
            fs::create_dir(&copy)?;
            continue;
        } else if found.is_symlink() {
            Os::link(&entry.path().read_link()?, &copy)?;
        } else if found.is_file() && Os::is_executable(&found) {
            // A program that has just been written may still be open, and then cannot be started.
            Os::link(entry.path(), &copy)?;
        } else if found.is_file() {
            let mut file = File::create_new(&copy)?;
            io::copy(&mut File::open(entry.path())?, &mut file)?;
            file.set_modified(found.modified()?)?;
        }
        bytes += copy.symlink_metadata().map_or(0, |made| made.len());
    }
    Ok(bytes)
}

/// Copies the data files that lie directly in a folder, and returns their size.
pub fn copy_files_into(folder: &Path, target: &Path) -> Result<u64, Failure> {
    let copy = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        match entry.metadata()? {
            found if found.is_file() && !Os::is_executable(&found) => {
                fs::copy(entry.path(), target.join(entry.file_name()))
            }
            _ => Ok(0),
        }
    };
    fs::read_dir(folder).and_then(|entries| entries.map(copy).sum()).map_err(Failure::at("copy", folder))
}

/// Links a file, or what a folder holds, unless the name is taken. Returns the size of the links.
pub fn link_into(files: &Path, target: &Path) -> Result<u64, Failure> {
    let link = || {
        let originals = match files.is_dir() {
            true => fs::read_dir(files)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
            false => vec![files.to_owned()],
        };
        let mut bytes = 0;
        for original in originals {
            let link = target.join(original.file_name().unwrap_or_default());
            if link.symlink_metadata().is_err() {
                Os::link(&original, &link)?;
                let made = WalkDir::new(&link).follow_root_links(false).into_iter().flatten();
                bytes += made.filter_map(|entry| entry.metadata().ok()).map(|found| found.len()).sum::<u64>();
            }
        }
        Ok(bytes)
    };
    link().map_err(Failure::at("link the files of", files))
}
