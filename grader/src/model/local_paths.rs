//! Taking the folders of one machine out of text that is read on another.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex};

use super::{Report, Verdict, slashed};

/// Programs on Windows print either separator, and double a backslash in quotes.
const SEPARATOR: &str = if MAIN_SEPARATOR == '/' { "/" } else { r"(?:/|\\{1,2})" };

/// Folders, each with what is written in its place.
#[derive(Clone, Debug, Default)]
pub struct LocalPaths {
    /// A pattern and its name, the longest first. Paths in a folder with no name become relative.
    folders: Vec<(String, &'static str)>,
    pattern: OnceLock<Option<Regex>>,
}

impl LocalPaths {
    pub fn with(self, folder: &Path, name: &'static str) -> Self {
        self.with_all_like(folder, "", name)
    }

    /// Adds every folder whose path is `start` and then a match of the regular expression `rest`.
    pub fn with_all_like(mut self, start: &Path, rest: &str, name: &'static str) -> Self {
        if start.is_absolute() && start.parent().is_some() {
            let start = regex::escape(&slashed(start.components().collect::<PathBuf>()));
            self.folders.push(((start + rest).replace('/', SEPARATOR), name));
            self.folders.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len()));
        }
        Self { pattern: OnceLock::new(), ..self }
    }

    pub fn shortened<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if self.folders.is_empty() || memchr::memchr2(b'/', MAIN_SEPARATOR as u8, text).is_none() {
            return Cow::Borrowed(text);
        }
        let Some(pattern) = self.pattern.get_or_init(|| {
            let folders: Vec<_> = self.folders.iter().map(|(folder, _)| format!("({folder})")).collect();
            let end = format!(r"(?-u:{SEPARATOR}|\.?(?:[^\w.\x80-\xFF-]|$))");
            Regex::new(&format!("(?:file://)?(?:{})({end})", folders.join("|"))).ok()
        }) else {
            return Cow::Borrowed(text);
        };
        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte) || *byte >= 0x80;
        pattern.replace_all(text, |found: &Captures| {
            let (whole, end) = (found.get_match(), &found[self.folders.len() + 1]);
            let before = &text[..whole.start()];
            // A compiler's `-I/path` is a path; the end of a longer path or word is not.
            let is_inside = before.last().is_some_and(|byte| in_name(byte) || *byte == b'.')
                && !matches!(before, [.., b'-', b'I' | b'L']);
            let folder = self.folders.iter().zip(1..).find(|(_, group)| found.get(*group).is_some());
            match folder.filter(|_| !is_inside) {
                None => whole.as_bytes().to_vec(),
                Some(((_, ""), _)) => {
                    if end.first().is_some_and(|byte| is_separator(char::from(*byte))) {
                        Vec::new()
                    } else {
                        [b".", end].concat()
                    }
                }
                Some(((_, name), _)) => [name.as_bytes(), end].concat(),
            }
        })
    }

    pub fn shorten(&self, text: &mut String) {
        if let Cow::Owned(short) = self.shortened(text.as_bytes()) {
            *text = String::from_utf8_lossy(&short).into_owned();
        }
    }

    /// Shortens the paths in what compilers, checkers and programs said. Test data and output stay as they are.
    pub fn shorten_results(&self, report: &mut Report) {
        for solution in report.problems.iter_mut().flat_map(|problem| &mut problem.solutions) {
            self.shorten(&mut solution.message);
            solution.groups.iter_mut().for_each(|group| self.shorten(&mut group.message));
            for case in &mut solution.cases {
                // A message that quotes the output must stay true to it.
                if case.mismatch.is_none() {
                    self.shorten(&mut case.message);
                }
                if case.verdict != Verdict::Accepted {
                    case.hints.iter_mut().for_each(|hint| self.shorten(hint));
                }
                if let Some(stderr) = case.evidence.as_mut().and_then(|evidence| evidence.stderr.as_mut()) {
                    self.shorten(&mut stderr.text);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_folders_are_shortened() {
        let paths = LocalPaths::default()
            .with(Path::new("/home/me"), "~")
            .with(Path::new("/home/me/a+b/"), "")
            .with(Path::new("/"), "")
            .with_all_like(Path::new("/scratch/grader-"), "[[:alnum:]]+", "<tmp>");
        for (text, short) in [
            ("File \"/home/me/a+b/x.py\", in /home/me/a+b.", "File \"x.py\", in .."),
            ("at file:///home/me/a+b/x.js:1 -I/home/me/lib", "at x.js:1 -I~/lib"),
            ("/scratch/grader-a1B2/0/out /home/me/a+b2/x", "<tmp>/0/out ~/a+b2/x"),
            ("/home/meg/x /mnt/home/me/x ../home/me 1/2", "/home/meg/x /mnt/home/me/x ../home/me 1/2"),
        ] {
            assert_eq!(str::from_utf8(&paths.shortened(text.as_bytes())), Ok(short));
        }
    }
}
