//! Pairing inputs with answers by their names alone.

use std::collections::{HashMap, HashSet};

use super::markers::{Marked, Role, bare_name, mark, plain_name};

/// Files are named by their index in the list that was paired.
#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    /// In natural order of their names, which are unique.
    pub pairs: Vec<Pair>,
    pub stray_answers: Vec<usize>,
    /// Files that might be inputs without an answer, or might be notes.
    pub doubtful: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
}

pub fn pair(paths: &[&str]) -> Pairing {
    let marks: Vec<Marked> = paths.iter().map(|path| mark(path)).collect();
    let mut pairing = Pairing::default();

    let everything = (0..paths.len()).collect();
    let (exact, left) = match_up(everything, paths, &marks, |file| marks[file].key.as_str(), true);
    for (input, answer) in exact {
        let name = plain_name(paths[input]).map_or_else(|| bare_name(paths[input]), str::to_owned);
        pairing.pairs.push(Pair { name, input, answer: Some(answer) });
    }
    let (loose, left) = match_up(left, paths, &marks, |file| loose_key(paths[file], &marks[file]), false);
    for (input, answer) in loose {
        pairing.pairs.push(Pair { name: bare_name(paths[input]), input, answer: Some(answer) });
    }

    sort_out(left, paths, &marks, &mut pairing);
    make_names_unique(&mut pairing.pairs, paths);
    pairing.pairs.sort_by(|a, b| natural_order(&a.name, &b.name));
    pairing
}

/// Whether two files, alone in a folder, would be an input and its answer.
pub fn are_a_pair(input: &str, answer: &str) -> bool {
    matches!(pair(&[input, answer]).pairs[..], [Pair { input: 0, answer: Some(1), .. }])
}

/// 1, 2, 10; and what a folder holds stays together.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    let differing = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
    differing.map_or(a.len().cmp(&b.len()), |(a, b)| alphanumeric_sort::compare_str(a, b).then(a.cmp(b)))
}

fn loose_key(path: &str, marked: &Marked) -> String {
    let stem = path
        .rsplit_once('.')
        .filter(|(_, ending)| marked.role == Role::Unmarked && ending.eq_ignore_ascii_case("dat"));
    bare_name(stem.map_or(path, |(stem, _)| stem)).to_lowercase()
}

/// Pairs the files that share a key, and returns the pairs and the other files. Unless keys are
/// `exact`, several inputs under one key are left unpaired: a guess could give a false verdict.
fn match_up<K: std::hash::Hash + Eq>(
    files: Vec<usize>,
    paths: &[&str],
    marks: &[Marked],
    key: impl Fn(usize) -> K,
    exact: bool,
) -> (Vec<(usize, usize)>, Vec<usize>) {
    let mut by_key: HashMap<K, Vec<usize>> = HashMap::with_capacity(files.len());
    for file in files {
        by_key.entry(key(file)).or_default().push(file);
    }
    let (mut pairs, mut left) = (Vec::new(), Vec::new());
    for group in by_key.into_values() {
        let with_role = |role| group.iter().copied().filter(move |&file| marks[file].role == role);
        let role = if with_role(Role::Input).next().is_some() { Role::Input } else { Role::Unmarked };
        let ranked = group.iter().filter_map(|&file| match marks[file].role {
            Role::Answer(rank) => Some((rank, paths[file], file)),
            _ => None,
        });
        let inputs = with_role(role).count();
        match ranked.min() {
            Some((.., answer)) if inputs == 1 || (exact && inputs > 1) => {
                pairs.extend(with_role(role).map(|input| (input, answer)));
            }
            _ => left.extend(group),
        }
    }
    left.sort_unstable();
    (pairs, left)
}

/// Decides what each unpaired file is.
fn sort_out(left: Vec<usize>, paths: &[&str], marks: &[Marked], pairing: &mut Pairing) {
    if left.is_empty() {
        return;
    }
    let names: HashSet<String> = pairing.pairs.iter().map(|pair| pair.name.clone()).collect();
    let shape = |file: usize| (marks[file].role == Role::Input, marks[file].is_certain, ending(paths[file]));
    let paired_shapes: HashSet<_> = pairing.pairs.iter().map(|pair| shape(pair.input)).collect();
    for file in left {
        let name = bare_name(paths[file]);
        let like_others = paired_shapes.contains(&shape(file));
        let is_input = match marks[file].role {
            Role::Input => marks[file].is_certain || like_others,
            Role::Unmarked => {
                let is_numbered = name.ends_with(|c: char| c.is_ascii_digit());
                let is_number =
                    paths[file].rsplit('/').next().is_some_and(|file| file.parse::<u64>().is_ok());
                !names.contains(&name) && (is_number || (is_numbered && like_others))
            }
            Role::Answer(_) => false,
        };
        match marks[file].role {
            _ if is_input => {
                pairing.pairs.push(Pair { name: unpaired_name(paths[file], name), input: file, answer: None })
            }
            Role::Input => pairing.doubtful.push(file),
            Role::Answer(_) if marks[file].is_certain => pairing.stray_answers.push(file),
            _ => {}
        }
    }
}

/// `max_input.in` keeps the name that it will have once its answer is written.
fn unpaired_name(path: &str, bare: String) -> String {
    let folder = |name: &str| name.rfind('/');
    plain_name(path).filter(|plain| folder(plain) == folder(&bare)).map_or(bare, str::to_owned)
}

fn ending(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.rsplit_once('.').map_or("", |(_, ending)| ending)
}

fn make_names_unique(pairs: &mut [Pair], paths: &[&str]) {
    let mut uses: HashMap<&str, usize> = HashMap::with_capacity(pairs.len());
    for pair in pairs.iter() {
        *uses.entry(&pair.name).or_default() += 1;
    }
    let shared: HashSet<String> =
        uses.into_iter().filter(|(_, uses)| *uses > 1).map(|(name, _)| name.into()).collect();
    for pair in pairs.iter_mut().filter(|pair| shared.contains(&pair.name)) {
        pair.name = paths[pair.input].to_owned();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn cases<'a>(paths: &[&'a str]) -> Vec<(String, &'a str, Option<&'a str>)> {
        let pairs = pair(paths).pairs.into_iter();
        pairs.map(|pair| (pair.name, paths[pair.input], pair.answer.map(|answer| paths[answer]))).collect()
    }

    /// An input, its answer and the case's name, with `#` for what tells cases apart.
    const LAYOUTS: [(&str, &str, &str); 22] = [
        ("#.in", "#.ans", "#"),
        ("#.IN", "#.Out", "#"),
        ("#", "#.a", "#"),
        ("in/x#.txt", "out/x#.txt", "x#"),
        ("in/x#.in", "out/x#.out", "x#"),
        ("g/In/#.txt", "g/Out/#.txt", "g/#"),
        ("input/input#.txt", "output/output#.txt", "#"),
        ("input#.txt", "output#.txt", "#"),
        ("in#.txt", "ans#.txt", "#"),
        ("in#", "out#", "#"),
        ("#.input.txt", "#.output.txt", "#"),
        ("a#_input.txt", "a#_output.txt", "a#"),
        ("task.in.#a", "task.out.#a", "task.#a"),
        ("task.in#", "task.ou#", "task.#"),
        ("x#/input.txt", "x#/expected.txt", "x#"),
        ("x#/input.txt", "x#/expected_output.txt", "x#"),
        ("sample-input-#.txt", "sample-output-#.txt", "sample-#"),
        ("testInput#.txt", "testOutput#.txt", "test#"),
        ("input#.in", "output#.out", "#"),
        ("max output #.in", "max output #.out", "max output #"),
        ("[가] v1.#.in", "[가] v1.#.ans", "[가] v1.#"),
        ("#.dat", "#.ans", "#.dat"),
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_layout_pairs_in_any_order_and_a_lost_answer_shows(
            layout in 0..LAYOUTS.len() - 1,
            numbers in prop::collection::btree_set(0..500_u32, 2..8),
            rotation in 0..16_usize,
        ) {
            let (input, answer, name) = LAYOUTS[layout];
            let fill = |text: &str, number: &u32| text.replace('#', &number.to_string());
            let mut files: Vec<String> = numbers.iter().flat_map(|n| [fill(input, n), fill(answer, n)]).collect();
            let lost = files.pop();
            let by = rotation % files.len();
            files.rotate_left(by);
            let paths: Vec<&str> = files.iter().map(String::as_str).collect();
            let found: Vec<_> = cases(&paths).into_iter().map(|(n, i, a)| (n, i.to_owned(), a.map(str::to_owned))).collect();
            let wanted: Vec<_> = numbers
                .iter()
                .map(|n| (fill(name, n), fill(input, n), Some(fill(answer, n)).filter(|a| Some(a) != lost.as_ref())))
                .collect();
            let last = wanted.len() - 1;
            prop_assert_eq!(&found[..last], &wanted[..last]);
            prop_assert_eq!((found.len(), &found[last].1, &found[last].2), (wanted.len(), &wanted[last].1, &None));
        }

        #[test]
        fn any_names_give_unique_cases(names in prop::collection::btree_set("(in|out|Ans|a|1|가|[./_ ]|txt){1,6}", 0..12)) {
            let paths: Vec<&str> = names.iter().map(String::as_str).collect();
            let found = cases(&paths);
            let inputs: HashSet<_> = found.iter().map(|case| case.1).collect();
            prop_assert_eq!(inputs.len(), found.len());
            prop_assert!(found.iter().all(|case| case.2.is_none_or(|answer| !inputs.contains(answer))));
        }
    }

    #[test]
    fn ans_wins_over_out() {
        assert_eq!(cases(&["1.out", "1.in", "1.ans"]), [("1".into(), "1.in", Some("1.ans"))]);
        assert_eq!(cases(&["1.dat", "1.ans"]), [("1.dat".into(), "1.dat", Some("1.ans"))]);
    }

    #[test]
    fn two_layouts_with_one_number_stay_apart() {
        let found = cases(&["1.in", "1.out", "in1.txt", "out1.txt"]);
        assert_eq!(
            found,
            [("1.in".into(), "1.in", Some("1.out")), ("in1.txt".into(), "in1.txt", Some("out1.txt"))]
        );
    }

    #[test]
    fn notes_are_not_cases_and_a_lone_answer_is_noticed() {
        let pairing = pair(&["1.in", "1.out", "1.txt", "input-format.txt", "main.txt", "2.out"]);
        assert_eq!((pairing.pairs.len(), pairing.doubtful, pairing.stray_answers), (1, vec![3], vec![5]));
    }
}
