//! Names of files: those that Windows refuses, and those that an older program cannot spell.

use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use super::call::wide;
use crate::model::is_device_name;

const LONGEST_PATH: usize = 32_768;

pub fn fault_of(name: &str) -> Option<&'static str> {
    if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("Windows allows none of < > : \" | ? * in a name")
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or a space from the end of a name")
    } else {
        is_device_name(name).then_some("Windows keeps that name for a device")
    }
}

/// MinGW's programs print in the system's code page, and newer ones in UTF-8.
pub fn decode(bytes: &[u8]) -> OsString {
    str::from_utf8(bytes).map_or_else(|_| from_code_page(bytes), OsString::from)
}

/// The same path, with the 8.3 name of each part that the system's code page cannot spell. A C program
/// would get question marks for those. Anything that is no such path stays as it is.
pub fn in_code_page(folder: &Path, path: &Path) -> PathBuf {
    if fits_code_page(path.as_os_str()) {
        return path.to_owned();
    }
    let mut spelt = PathBuf::new();
    for part in path.components().map(|part| part.as_os_str()) {
        let short = if fits_code_page(part) { None } else { short_name(&folder.join(&spelt).join(part)) };
        spelt.push(short.as_deref().unwrap_or(part));
    }
    if path.to_string_lossy().ends_with(['/', '\\']) {
        spelt.push("");
    }
    if fits_code_page(spelt.as_os_str()) { spelt } else { path.to_owned() }
}

fn fits_code_page(text: &OsStr) -> bool {
    if text.is_ascii() {
        return true;
    }
    let units = wide(text);
    let mut bytes = vec![0; 4 * units.len()];
    let (count, room) = (units.len() as i32 - 1, bytes.len() as i32);
    // SAFETY: each buffer goes with its length.
    let length = unsafe {
        WideCharToMultiByte(CP_ACP, 0, units.as_ptr(), count, bytes.as_mut_ptr(), room, null(), null_mut())
    };
    from_code_page(&bytes[..length as usize]) == text
}

fn from_code_page(bytes: &[u8]) -> OsString {
    let (mut units, count) = (vec![0; bytes.len()], bytes.len() as i32);
    // SAFETY: both buffers have that length.
    let length = unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), count, units.as_mut_ptr(), count) };
    OsString::from_wide(&units[..length as usize])
}

fn short_name(path: &Path) -> Option<OsString> {
    let mut short = vec![0; LONGEST_PATH];
    // SAFETY: the path ends in a null, and the buffer goes with its length.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) };
    Some(Path::new(&OsString::from_wide(short.get(..length as usize)?)).file_name()?.to_owned())
}
