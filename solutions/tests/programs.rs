//! Holds the solutions, generators and validators to each other, as the programs that they are.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use solutions::generator::{line, list};

/// Runs a binary of this package. Cargo puts them all in one folder.
fn run(name: &str, arguments: &[String], input: &str) -> Output {
    let mut child = Command::new(Path::new(env!("CARGO_BIN_EXE_ivana-arcs")).with_file_name(name))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(name: &str, arguments: &[String], input: &str) -> String {
    let output = run(name, arguments, input);
    assert!(output.status.success(), "{name} on {input:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn answer(solution: &str, input: &str) -> String {
    printed(solution, &[], input)
}

fn generated(problem: &str, seed: u64, size: u64) -> String {
    printed(&format!("{problem}-generator"), &[seed.to_string(), size.to_string()], "")
}

/// Values from a narrow range, for ties, or from the whole one.
fn values(narrow: Range<i64>, whole: Range<i64>, count: Range<usize>) -> impl Strategy<Value = Vec<i64>> {
    prop_oneof![vec(narrow, count.clone()), vec(whole, count)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn card_game(games in vec(values(1..5, 1..10_001, 1..13), 1..6)) {
        let input = format!("{}\n{}", games.len(), games.iter().map(|cards| list(cards)).collect::<String>());
        let expected = answer("card-game-game-tree", &input);
        prop_assert_eq!(&answer("card-game-intervals", &input), &expected);
        prop_assert_eq!(&answer("card-game-merge-peaks", &input), &expected);
    }

    #[test]
    fn ivana(numbers in subsequence(Vec::from_iter(1..=40), 1..11).prop_shuffle()) {
        let input = list(&numbers);
        prop_assert_eq!(answer("ivana-arcs", &input), answer("ivana-game-tree", &input));
    }

    #[test]
    fn backpack_packing(a in 1..40_i64, b in 1..40_i64, volumes in values(1..5, 1..45, 1..30)) {
        let input = line(&[a, b, volumes.len() as i64]) + &line(&volumes);
        prop_assert_eq!(answer("backpack-packing-simulate", &input), answer("backpack-packing-recount", &input));
    }

    #[test]
    fn max_even_subarray(values in values(-6..4, -1_000_000_000..1_000_000_001, 2..30)) {
        let input = list(&values);
        let expected = answer("max-even-subarray-every-pair", &input);
        prop_assert_eq!(answer("max-even-subarray-running-sums", &input), expected);
    }
}

#[test]
fn small_generated_inputs_catch_every_wrong_solution() {
    let wrong_solutions = [
        ("backpack-packing", "simulate", "refuses-exact-fit"),
        ("backpack-packing", "simulate", "stops-early"),
        ("card-game", "intervals", "greedy"),
        ("ivana", "arcs", "counts-draws"),
        ("ivana", "arcs", "single-number"),
        ("max-even-subarray", "running-sums", "allows-empty"),
        ("max-even-subarray", "running-sums", "overflow"),
    ];
    for (problem, right, wrong) in wrong_solutions {
        let caught = (0..60).map(|run| generated(problem, run, 1 + run / 10)).any(|input| {
            answer(&format!("{problem}-{right}"), &input) != answer(&format!("{problem}-{wrong}"), &input)
        });
        assert!(caught, "{problem}-{wrong}");
    }
}

#[test]
fn generated_inputs_are_valid_at_any_size() {
    for problem in ["backpack-packing", "card-game", "ivana", "max-even-subarray"] {
        for (seed, size) in (0..).zip((1..25).chain([99, 100, 101, 1000, u64::from(u32::MAX)])) {
            answer(&format!("{problem}-validator"), &generated(problem, seed, size));
        }
    }
}

#[test]
fn validators_say_what_is_wrong() {
    let invalid = [
        ("ivana", "2\n5 5\n", "line 2: the numbers must be distinct"),
        ("ivana", "0\n\n", "line 1: N must be an integer from 1 to 100"),
        ("ivana", "1\n07\n", "line 2: a number must be"),
        ("ivana", "1\n7", "line 2: the line has no line end"),
        ("ivana", "1\n7\n\n", "line 3: the input should have ended"),
        ("card-game", "2\n1\n5\n", "line 4: the input ends too early"),
        ("card-game", "1\n1\n10001\n", "line 3: a card must be"),
        ("backpack-packing", "1 0 1\n1\n", "line 1: B must be"),
        ("backpack-packing", "1 1 2\n1  1\n", "line 2: expected 2 values"),
        ("max-even-subarray", "1\n5\n", "line 1: N must be"),
        ("max-even-subarray", "2\n5 -1000000001\n", "line 2: a value must be"),
    ];
    for (problem, input, why) in invalid {
        let output = run(&format!("{problem}-validator"), &[], input);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.starts_with(why), "{input:?}: {said}");
    }
}
