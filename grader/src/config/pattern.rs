//! Path patterns with `{problem}` and `{author}` in them.

use std::collections::HashSet;
use std::ops::Range;

use super::normal_form;

const MAX_WILDCARDS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
enum Part {
    /// One of these spellings; more than one comes from `{a,b}`.
    Text(Vec<String>),
    /// `*`
    Name,
    /// `**/`, which may match nothing.
    Folders,
    Problem,
    Author,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    parts: Vec<Part>,
}

/// One way in which a pattern matches a path, as ranges of that path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Capture {
    pub problem: Option<Range<usize>>,
    pub author: Option<Range<usize>>,
    /// Where the match ends; short of the path's end when a folder above it matched.
    pub end: usize,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().replace('\\', "/");
        let text = normal_form(text.trim_start_matches("./").trim_end_matches('/')).into_owned();
        let mut parts = Vec::new();
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (part, length) = if rest.starts_with("**/") {
                (Part::Folders, 3)
            } else if rest.starts_with('*') {
                (Part::Name, rest.len() - rest.trim_start_matches('*').len())
            } else if rest.starts_with('{') {
                let end = rest.find('}').ok_or(format!("`{text}` has a `{{` that is never closed"))?;
                (placeholder(&rest[1..end])?, end + 1)
            } else {
                let end = rest.find(['*', '{']).unwrap_or(rest.len());
                (Part::Text(vec![rest[..end].to_owned()]), end)
            };
            parts.push(part);
            rest = &rest[length..];
        }
        if text.matches(['*', '{']).count() > MAX_WILDCARDS {
            return Err(format!("a pattern may have at most {MAX_WILDCARDS} wildcards and placeholders"));
        }
        Ok(Self { text, parts })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_problem(&self) -> bool {
        self.parts.contains(&Part::Problem)
    }

    pub fn has_author(&self) -> bool {
        self.parts.contains(&Part::Author)
    }

    /// The leading folders that have no wildcard: where a search starts.
    pub fn fixed_folder(&self) -> &str {
        match self.text.find(['*', '{']) {
            Some(first) => self.text[..first].rsplit_once('/').map_or("", |(folder, _)| folder),
            None => &self.text,
        }
    }

    /// The pattern of the authors' own folders, when it gives each of them one.
    pub fn author_folders(&self) -> Option<Self> {
        let author = self.text.find("{author}")?;
        let end = author + self.text[author..].find('/')?;
        Self::parse(&self.text[..end]).ok()
    }

    /// How it matches the path or a folder above it: for each reading of the problem, with the likeliest
    /// one of the author. The path is in normal form.
    pub fn captures(&self, path: &str) -> Vec<Capture> {
        let mut search = Search { path, tried: HashSet::new(), found: Vec::new() };
        search.go_on(&self.parts, Capture::default());
        search.found
    }
}

fn placeholder(name: &str) -> Result<Part, String> {
    match name.trim().to_lowercase().as_str() {
        "problem" => Ok(Part::Problem),
        "author" => Ok(Part::Author),
        _ if name.contains(',') => {
            Ok(Part::Text(name.split(',').map(|choice| choice.trim().to_owned()).collect()))
        }
        _ => Err(format!("unknown placeholder `{{{name}}}`; there are `{{problem}}` and `{{author}}`")),
    }
}

struct Search<'a> {
    path: &'a str,
    /// With the number of parts that were left. Without these, a long name would take hours.
    tried: HashSet<(usize, Capture)>,
    found: Vec<Capture>,
}

impl Search<'_> {
    fn go_on(&mut self, parts: &[Part], so_far: Capture) {
        let (path, start) = (self.path, so_far.end);
        let rest = &path[start..];
        let Some((part, later)) = parts.split_first() else {
            if (rest.is_empty() || rest.starts_with('/')) && self.is_new(parts, &so_far) {
                self.found.push(so_far);
            }
            return;
        };
        if !matches!(part, Part::Text(_)) && !self.is_new(parts, &so_far) {
            return;
        }
        let ends = lengths(part, later, rest).into_iter().map(|length| start + length);
        for end in ends.filter(|&end| path.is_char_boundary(end)) {
            let mut next = Capture { end, ..so_far.clone() };
            let slot = match part {
                Part::Problem => Some(&mut next.problem),
                Part::Author => Some(&mut next.author),
                _ => None,
            };
            // A placeholder that is used twice stands for the same text both times.
            if slot.is_none_or(|slot| path[slot.get_or_insert(start..end).clone()] == path[start..end]) {
                self.go_on(later, next);
            }
        }
    }

    /// Another reading of the author's name is nothing new, unless the name must come again.
    fn is_new(&mut self, parts: &[Part], so_far: &Capture) -> bool {
        let author = so_far.author.clone().filter(|_| parts.contains(&Part::Author));
        self.tried.insert((parts.len(), Capture { author, ..so_far.clone() }))
    }
}

/// How much of `rest` the part can match, the likeliest first.
fn lengths(part: &Part, later: &[Part], rest: &str) -> Vec<usize> {
    let within_name = rest.find('/').unwrap_or(rest.len());
    match part {
        Part::Text(choices) => choices
            .iter()
            .filter(|text| rest.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text)))
            .map(String::len)
            .collect(),
        Part::Name if later.is_empty() => vec![within_name],
        Part::Name => (0..=within_name).collect(),
        Part::Folders => [0].into_iter().chain(rest.match_indices('/').map(|(slash, _)| slash + 1)).collect(),
        // `john.doe.py` is John Doe's, but `kim_1234_sum.py` is Kim's.
        Part::Author if matches!(later.first(), Some(Part::Text(next)) if next[0].starts_with('.')) => {
            (1..=within_name).rev().collect()
        }
        Part::Author => (1..=within_name).collect(),
        Part::Problem => (1..=rest.len()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems<'a>(pattern: &str, path: &'a str) -> Vec<&'a str> {
        let captures = Pattern::parse(pattern).unwrap().captures(path);
        captures.into_iter().map(|capture| &path[capture.problem.unwrap()]).collect()
    }

    #[test]
    fn a_problem_may_hold_dots_and_slashes() {
        assert_eq!(problems("s/{problem}.*", "s/a.v2.c"), ["a", "a.v2"]);
        assert_eq!(problems("s/{problem}/**", "s/boj/1/a.c"), ["boj", "boj/1"]);
        assert_eq!(problems("{problem}/{problem}.{c,py}", "a/a.py"), ["a"]);
        assert!(problems("{problem}/{problem}.*", "a/b.py").is_empty());
    }

    #[test]
    fn many_ways_to_split_a_name_give_one_match() {
        assert_eq!(problems("{problem}/*a*a*a*a*a*a*", &format!("p/{}", "a".repeat(250))), ["p"]);
        assert_eq!(problems("{author}*/{problem}/{author}.c", "ab1/p/ab.c"), ["p"]);
    }

    #[test]
    fn a_misspelt_placeholder_is_refused() {
        assert!(Pattern::parse("s/{task}.*").unwrap_err().contains("{problem}"));
    }
}
