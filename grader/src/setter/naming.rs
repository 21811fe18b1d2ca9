//! Names for new problems and cases, in the manner of the files that are there.

use std::path::{Path, PathBuf};

use super::{Result, refuse};
use crate::config::normal_form;
use crate::model::slashed;
use crate::process::{Os, Platform};
use crate::suite::{Problem, are_a_pair, is_clutter, label};

/// Leaves room for an extension within the 255 bytes that file systems allow.
const MAX_PART_BYTES: usize = 200;
/// The cases that are asked how answers are named.
const VOTERS: usize = 200;

/// A name as the user typed it, normalised. `noun` is `problem` or `case`.
pub fn checked(noun: &str, typed: &str) -> Result<String> {
    let name = normal_form(slashed(typed).trim().trim_start_matches("./").trim_end_matches('/')).into_owned();
    let parts = || name.split('/');
    let cause = if name.is_empty() {
        "it is empty"
    } else if name.starts_with('/') || parts().any(|part| part == "..") {
        "it leads out of the testcase folder"
    } else if name.contains(|letter: char| letter.is_control() || letter == '\\')
        || parts().any(str::is_empty)
    {
        "it holds a control character, a backslash or two slashes in a row"
    } else if parts().any(|part| is_clutter(Path::new(part))) {
        "hidden files and backups are never graded"
    } else if parts().any(|part| part.len() > MAX_PART_BYTES) {
        "it is too long for a file's name"
    } else if let Some(fault) = parts().find_map(Os::fault_of_name) {
        fault
    } else {
        return Ok(name);
    };
    refuse(format!("`{typed}` cannot name a {noun}: {cause}"))
}

/// Where the files of one problem's new cases go.
pub struct Layout<'a> {
    problem: &'a Problem,
    /// How the folder names the answers of `.in` files, the most usual way first.
    dotted: Vec<Rule>,
    /// The same for its other inputs.
    others: Vec<Rule>,
}

/// A way from an input's path to its answer's.
#[derive(Clone, Copy)]
enum Rule {
    /// The last `in` or `input` becomes this word.
    Last(&'static str),
    /// Every `in` becomes `out` and every `input` becomes `output`.
    Every,
    Append(&'static str),
    /// `I.1` becomes `O.1`.
    Letter,
}

impl Rule {
    fn apply(self, input: &str) -> String {
        let mut words: Vec<String> = Vec::new();
        let mut previous = ' ';
        for letter in input.chars() {
            let goes_on = letter.is_ascii_alphabetic()
                && previous.is_ascii_alphabetic()
                && !(letter.is_ascii_uppercase() && previous.is_ascii_lowercase());
            match words.last_mut().filter(|_| goes_on) {
                Some(word) => word.push(letter),
                None => words.push(letter.into()),
            }
            previous = letter;
        }
        let is_marker =
            |word: &&mut String| ["in", "inp", "input", "inputs"].contains(&&*word.to_lowercase());
        let mut markers = words.iter_mut().filter(is_marker);
        match self {
            Self::Last(new) => markers.next_back().into_iter().for_each(|word| *word = new.into()),
            Self::Every => markers.for_each(|word| {
                let end = if word.eq_ignore_ascii_case("inp") { 3 } else { 2 };
                let out = [("IN", "OUT"), ("In", "Out")].into_iter().find(|(old, _)| word.starts_with(old));
                word.replace_range(..end, out.map_or("out", |(_, new)| new));
            }),
            Self::Letter => words.iter_mut().filter(|word| matches!(&***word, "I" | "i")).for_each(|word| {
                *word = if word == "I" { "O" } else { "o" }.into();
            }),
            Self::Append(extension) => words.push(extension.into()),
        }
        words.concat()
    }
}

impl<'a> Layout<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let below = |path: &Path| label(&problem.folder, path);
        let paired = problem
            .cases
            .iter()
            .filter_map(|case| Some((below(case.input.path()?), below(case.answer_path()?))));
        let (dotted, others): (Vec<_>, Vec<_>) =
            paired.take(VOTERS).partition(|(input, _)| input.ends_with(".in"));
        let ranked = |usual: [Rule; 2], examples: &[(String, String)]| {
            let mut rules = [
                &usual[..],
                &["ans", "out", "output", "expected", "ou", "sol"].map(Rule::Last),
                &[Rule::Letter],
            ]
            .concat();
            let votes =
                |rule: &Rule| examples.iter().filter(|(input, answer)| rule.apply(input) == *answer).count();
            rules.sort_by_cached_key(|rule| std::cmp::Reverse(votes(rule)));
            rules
        };
        Self {
            problem,
            dotted: ranked([Rule::Last("out"), Rule::Every], &dotted),
            others: ranked([Rule::Every, Rule::Append(".a")], &others),
        }
    }

    pub fn answer_for(&self, input: &Path) -> PathBuf {
        let input = slashed(input.strip_prefix(&self.problem.folder).unwrap_or(input));
        let rules = if input.ends_with(".in") { &self.dotted } else { &self.others };
        let answer = rules.iter().map(|rule| rule.apply(&input)).find(|answer| are_a_pair(&input, answer));
        self.problem.folder.join(answer.unwrap_or(format!("{input}.a")))
    }

    pub fn input_named(&self, name: &str) -> PathBuf {
        self.problem.folder.join(format!("{name}.in"))
    }

    /// The input's path for a new case with this name, or with the next free number.
    pub fn new_input(&self, name: Option<&str>) -> Result<PathBuf> {
        let Some(typed) = name else { return Ok(self.next_numbered()) };
        let name = checked("case", typed.strip_suffix(".in").unwrap_or(typed))?;
        match self.is_free(&name, &self.input_named(&name)) {
            true => Ok(self.input_named(&name)),
            false => refuse(format!(
                "{} has a case `{name}` already, which is never overwritten; choose another --name",
                self.problem.id
            )),
        }
    }

    fn next_numbered(&self) -> PathBuf {
        let numbered =
            self.problem.cases.iter().filter_map(|case| Some((case.name.parse::<u32>().ok()?, case)));
        let last = numbered.max_by_key(|(number, _)| *number);
        let mut number = last.map_or(0, |(number, _)| u64::from(number));
        loop {
            number += 1;
            let name = format!("{number:0width$}", width = last.map_or(0, |(_, case)| case.name.len()));
            let like_last = last.and_then(|(_, case)| {
                Some(label(&self.problem.folder, case.input.path()?).replace(&case.name, &name))
            });
            let like_last = like_last.filter(|path| path.contains(&name));
            let input =
                like_last.map_or_else(|| self.input_named(&name), |path| self.problem.folder.join(path));
            if self.is_free(&name, &input) {
                return input;
            }
        }
    }

    fn is_free(&self, name: &str, input: &Path) -> bool {
        let problem = self.problem;
        let names = problem.cases.iter().map(|case| &case.name);
        let mut names = names.chain(problem.recipe.generated.iter().map(|declared| &declared.name));
        let answers = ["ans", "out"].map(|extension| problem.folder.join(format!("{name}.{extension}")));
        let mut files = [input.to_owned(), self.answer_for(input)].into_iter().chain(answers);
        !names.any(|taken| taken == name) && files.all(|path| path.symlink_metadata().is_err())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::{Case, Data};

    #[test]
    fn the_next_case_is_named_like_the_last() {
        for (name, files, next) in [
            ("9", ["9.in", "9.ans"], ["10.in", "10.ans"]),
            ("a", ["a.in", "a.out"], ["1.in", "1.out"]),
            ("01", ["01", "01.a"], ["02", "02.a"]),
            ("1", ["in/1.txt", "out/1.txt"], ["in/2.txt", "out/2.txt"]),
            ("1", ["in/1.in", "out/1.out"], ["in/2.in", "out/2.out"]),
            (
                "00",
                ["input/input00.txt", "output/output00.txt"],
                ["input/input01.txt", "output/output01.txt"],
            ),
            ("3", ["3/input.txt", "3/expected.txt"], ["4/input.txt", "4/expected.txt"]),
            ("1", ["1.IN", "1.OUT"], ["2.IN", "2.OUT"]),
        ] {
            let folder = Path::new("/nowhere");
            let [input, answer] = files.map(|file| Data::File(folder.join(file)));
            let case = Case { name: name.into(), input, answer: Some(answer), ..Case::default() };
            let problem = Problem { folder: folder.into(), cases: vec![case], ..Problem::default() };
            let layout = Layout::of(&problem);
            let input = layout.new_input(None).unwrap();
            assert_eq!([input.clone(), layout.answer_for(&input)], next.map(|file| folder.join(file)));
        }
    }
}
