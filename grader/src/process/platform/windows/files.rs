//! Files, where Windows has other rules than Unix.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::null_mut;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, FileBasicInfo,
    GetDiskFreeSpaceExW, GetFileInformationByHandleEx,
};

use super::call::{check, wide};
use crate::process::platform::Times;

const TICKS_IN_SECOND: i64 = 10_000_000;
const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
/// A virus scanner holds each new file for a moment.
const PAUSES_IN_MILLIS: [u64; 6] = [5, 20, 50, 125, 300, 500];

/// A folder too.
fn open_attributes(path: &Path, rights: u32) -> io::Result<File> {
    File::options().access_mode(rights).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn times(path: &Path) -> io::Result<Times> {
    let (file, mut basic) = (open_attributes(path, FILE_READ_ATTRIBUTES)?, FILE_BASIC_INFO::default());
    let size = size_of_val(&basic) as u32;
    // SAFETY: the handle is open, and the answer is of the class and size that are named.
    check(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut basic).cast(), size)
    })?;
    let moment =
        |ticks: i64| (ticks / TICKS_IN_SECOND - SECONDS_FROM_1601_TO_1970, ticks % TICKS_IN_SECOND * 100);
    // FAT keeps no time of change.
    let changed = if basic.ChangeTime == 0 { basic.LastWriteTime } else { basic.ChangeTime };
    Ok(Times {
        size: file.metadata()?.file_size(),
        modified: moment(basic.LastWriteTime),
        changed: moment(changed),
    })
}

pub fn touch(path: &Path) -> io::Result<()> {
    open_attributes(path, FILE_WRITE_ATTRIBUTES)?.set_modified(SystemTime::now())
}

pub fn room_in(folder: &Path) -> Option<u64> {
    let mut bytes = 0;
    // SAFETY: the path ends in a null, and only `bytes` is written.
    check(unsafe { GetDiskFreeSpaceExW(wide(folder).as_ptr(), &mut bytes, null_mut(), null_mut()) }).ok()?;
    Some(bytes)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = PAUSES_IN_MILLIS.into_iter().map(Duration::from_millis);
    loop {
        let Err(error) = fs::rename(from, to) else { return Ok(()) };
        let code = error.raw_os_error().unwrap_or(0) as u32;
        match pauses.next() {
            _ if code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION => return Err(error),
            Some(pause) => std::thread::sleep(pause),
            None => {
                let cause = "it is open in another program, or read-only; close it and try again";
                return Err(io::Error::new(error.kind(), cause));
            }
        }
    }
}

/// In place of a link, which takes a privilege to make.
pub fn copy_all(original: &Path, copy: &Path) -> io::Result<()> {
    for entry in WalkDir::new(original).follow_links(true) {
        let entry = entry?;
        let mut target = copy.to_owned();
        target.extend(entry.path().strip_prefix(original).into_iter().flatten());
        if entry.file_type().is_dir() {
            fs::create_dir(target)
        } else {
            fs::copy(entry.path(), target).map(drop)
        }?;
    }
    Ok(())
}

pub fn open_without_following(path: &Path) -> io::Result<File> {
    if path.is_symlink() { Err(io::Error::other("it is a link")) } else { File::open(path) }
}

/// The system keeps a temporary file in memory while it can.
pub fn in_memory(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes).and_then(|()| file.rewind()).map(|()| file)
}

pub fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        match file.seek_read(buffer, offset)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => (buffer, offset) = (&mut buffer[length..], offset + length as u64),
        }
    }
    Ok(())
}
