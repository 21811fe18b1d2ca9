//! Which outputs each mode accepts.

use super::*;

/// Each row is an answer, an output and whether they match. It is also tried after a matching
/// token and before one, which takes it through the fast path.
#[track_caller]
fn check(comparison: Comparison, rows: &[(&str, &str, bool)]) {
    for &(answer, output, expected) in rows {
        assert_eq!(explain(comparison, answer, output).is_none(), expected, "{answer:?} and {output:?}");
        if comparison.mode == Mode::Tokens {
            let (answer, output) = (format!("x {answer} {:80}", "y"), format!("x\n{output}\n{:80}z", "y"));
            assert_eq!(explain(comparison, answer + "z", &output).is_none(), expected, "within {output:?}");
        }
    }
}

#[test]
fn lines() {
    check(
        LINES,
        &[("", "", true), ("", " \n\n", true), ("1 2", "1 2 \t\n\n", true), ("1\r\n2\r\n", "1 \n2", true)],
    );
    check(
        LINES,
        &[("1\n\n2", "1\n \n2", true), ("1\n\n2", "1\n2", false), ("1", "\n1", false), ("1", " 1", false)],
    );
    check(
        LINES,
        &[("1 2", "1  2", false), ("1 2", "12", false), ("1 2", "1\n2", false), ("1\n2", "1\r2", false)],
    );
    check(LINES, &[("", "0", false), ("0", "", false), ("1", "\u{feff}1", false), ("1", "1\0", false)]);
    assert!(explain(LINES, b"\xff", b"\xfe").is_some());
}

#[test]
fn tokens() {
    check(TOKENS, &[("1 2", "\n1\x0b\x0c\t2\r\n", true), ("1 2", "12", false), ("1", "1.0", false)]);
    check(
        TOKENS,
        &[("1 2", "1", false), ("1", "1 2", false), ("12", "1", false), ("1 2", "1\u{a0}2", false)],
    );
    check(
        SPACED,
        &[("1 2\n", "1 2\n", true), ("1 2\n", "1 2", false), ("1 2", "1\t2", false), ("1", " 1", false)],
    );
    check(
        Comparison { mode: Mode::SpacedTokens, ..CLOSE },
        &[("1.0 2", "1 2.0", true), ("1.0 2", "1  2", false)],
    );
}

#[test]
fn unordered() {
    check(
        UNORDERED,
        &[("a\nb\n", "b \r\na\n\n", true), ("a\n\nb", "\nb\na", true), ("a\n\nb", "b\na\n\n", false)],
    );
    check(UNORDERED, &[("a\na\nb", "a\nb\nb", false), ("a\na", "b\nb", false), ("a b", "b a", false)]);
}

#[test]
fn exact() {
    check(EXACT, &[("1\n", "1\n", true), ("1\n", "1", false), ("1\n", "1\r\n", false), ("", "\n", false)]);
}

#[test]
fn letter_case() {
    for strict in [LINES, TOKENS, SPACED, UNORDERED, EXACT] {
        check(strict, &[("YES", "Yes", false)]);
        check(Comparison { ignore_case: true, ..strict }, &[("YES", "Yes", true), ("[", "{", false)]);
    }
}

#[test]
fn the_bound_is_included_and_no_more() {
    check(CLOSE, &[("0.3", "0.300001", true), ("0.3", "0.299999", true), ("0.3", "0.3000010000001", false)]);
    check(
        CLOSE,
        &[("1e12", "1000001000000.0", true), ("1e12", "1000001000000.1", false), ("0", "-1e-6", true)],
    );
    let absolute = within(Some(1e-9), None, false);
    check(
        absolute,
        &[("1e15", "1000000000000000.000000001", true), ("1e15", "1000000000000000.000000002", false)],
    );
    let relative = within(None, Some(0.5), false);
    check(relative, &[("2", "1", true), ("1", "2", false), ("0", "0.0", true), ("0", "1e-999", false)]);
    check(
        absolute,
        &[("1.0e1", "1.000000001e1", false), ("1.0e-1", "1.00000001e-1", true), ("1.0e-1", "1.0e-2", false)],
    );
    check(
        CLOSE,
        &[("1.5e+09", "1.5000015e+09", true), ("1.5e+09", "1.5000016e+09", false), ("1.5", "-1.5", false)],
    );
    check(CLOSE, &[("5000000000.0", "5000005000.0", true), ("5000000000.0", "5000005000.1", false)]);
    let zero = within(Some(0.0), Some(0.0), true);
    check(zero, &[("0.10", "1e-1", true), ("0.1", "0.10000000000000000001", false), ("0", "1e-999", false)]);
}

#[test]
fn what_is_a_number() {
    check(CLOSE, &[("0.5", ".5", true), ("5", "5.", true), ("100", "+1E+2", true), ("0", "-0.0", true)]);
    check(
        CLOSE,
        &[("0", "1e-999", true), ("1e308", "10e307", true), ("inf", "inf", true), ("nan", "nan", true)],
    );
    check(CLOSE, &[("1e999", "1e999", true), ("1e999", "10e998", false), ("inf", "1e999", false)]);
    for text in [
        ".",
        "-",
        "e0",
        "0e",
        "0e+",
        "0x0",
        "0.0.0",
        "--0",
        "0,0",
        "0f",
        "0.0f",
        "0.0e",
        "0.0e-",
        "-.",
        "0:0",
        "nan",
        "inf",
        "0e99999999999",
    ] {
        check(CLOSE, &[("0.0", text, false), (text, "0.0", false)]);
    }
}

#[test]
fn integers() {
    check(
        CLOSE,
        &[("1000000000", "1000000001", false), ("5", "+5", true), ("0", "-0", true), ("5", "-5", false)],
    );
    check(CLOSE, &[("007", "7", false), ("7", "007", false), ("1000000000", "1000000001.0", true)]);
    check(within(None, Some(1e-6), false), &[("1000000000", "1000000001", true), ("7", "007", true)]);
}

#[test]
fn tokens_and_blanks_longer_than_the_buffer() {
    let (zeros, blanks) = ("0".repeat(150_000), " ".repeat(150_000));
    let long = format!("1{zeros}1");
    check(CLOSE, &[(&long, &format!("+{long}"), true), (&long, &format!("1{zeros}2"), false)]);
    check(CLOSE, &[("0.5", &format!("{zeros}.5{zeros}1"), true), ("0.5", &format!("0.5{zeros}x"), false)]);
    check(
        CLOSE,
        &[("1.0", &format!("1{zeros}e-150000"), true), ("1.0", &format!("0.{zeros}1e150001"), true)],
    );
    check(LINES, &[("1\n2", &format!("1{blanks}\n2{blanks}"), true), ("1", &format!("1{blanks}2"), false)]);
    check(UNORDERED, &[(&format!("a\n{long}"), &format!("{long}{blanks}\na"), true)]);
    check(UNORDERED, &[(&format!("a\n{long}"), &format!("1{zeros}2\na"), false)]);
}
