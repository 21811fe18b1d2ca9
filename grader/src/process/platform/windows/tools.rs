//! Compilers and interpreters, as Windows has them.

use std::path::{Path, PathBuf};

const NAMES: [(&str, &[&str]); 4] = [
    ("cc", &["gcc", "cc"]),
    ("python3", &["python3", "python", "py"]),
    ("pypy3", &["pypy3", "pypy"]),
    ("make", &["make", "mingw32-make"]),
];
const TAKE_UNICODE: [&str; 6] = ["py", "node", "rustc", "rustup", "cargo", "go."];
const INSTALLERS: [&str; 6] = ["mingw", "msys", "tdm-gcc", "w64devkit", "winlibs", "llvm"];
const WHERE_IS_PYTHON: &[&str] =
    &["-c", "import sys; assert sys.version_info[0] > 2; sys.stdout.buffer.write(sys.executable.encode())"];

pub fn names_of(tool: &str) -> Vec<&str> {
    NAMES.iter().find(|(usual, _)| *usual == tool).map_or(vec![tool], |(_, names)| names.to_vec())
}

/// The `py` launcher, Python 2 and the Store's stand-in all lack the library of Python 3 beside them.
pub fn question_for(program: &Path) -> Option<&'static [&'static str]> {
    let name = program.file_stem()?.to_string_lossy().to_lowercase();
    let is_doubtful =
        names_of("python3").contains(&name.as_str()) && !program.with_file_name("python3.dll").exists();
    is_doubtful.then_some(WHERE_IS_PYTHON)
}

pub fn takes_unicode(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    TAKE_UNICODE.iter().any(|start| name.starts_with(start))
}

/// Whether it lies in an `include` folder of a compiler's installation.
pub fn is_compilers_header(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase().replace('\\', "/");
    path.split_once("/include/").is_some_and(|(above, _)| {
        Path::new(above).is_absolute() && INSTALLERS.iter().any(|name| above.contains(name))
    })
}

pub fn system_root() -> PathBuf {
    std::env::var_os("SystemRoot").map_or(r"C:\Windows".into(), PathBuf::from)
}
