//! Each hint comes with its evidence, and never without.

use super::*;

const KEY_WORDS: [&str; 7] = ["overflow", "case", "order", "spacing", "digits", "prompt", "short"];

#[track_caller]
fn check(key_words: &[&str], rows: &[(Comparison, &str, &str)]) {
    for &(comparison, answer, output) in rows {
        let hints = explain(comparison, answer, output).unwrap().hints.join(" ").to_lowercase();
        let found: Vec<_> = KEY_WORDS.into_iter().filter(|word| hints.contains(word)).collect();
        assert_eq!(found, key_words, "{answer:?} and {output:?}: {hints}");
    }
}

#[test]
fn overflow() {
    check(&["overflow"], &[(LINES, "1\n3000000000", "1\n-1294967296"), (CLOSE, "10000000000", "1410065408")]);
    check(&[], &[(LINES, "3000000000 5", "-1294967296 6"), (LINES, "3000000000", "-1294967295")]);
    check(&[], &[(LINES, "7", "007"), (LINES, "18446744073709551615", "-1"), (LINES, "4294967296", "0 0")]);
}

#[test]
fn letter_case() {
    check(&["case"], &[(LINES, "YES\nNO", "Yes\nNo"), (UNORDERED, "A\nb", "b\na"), (CLOSE, "X 1.0", "x 1")]);
    check(&[], &[(LINES, "YES\nNO", "Yes\nYes")]);
}

#[test]
fn line_order() {
    check(&["order"], &[(LINES, "a\nb", "b\na"), (TOKENS, "1 2\n3", "3\n1 2\n")]);
    check(&[], &[(LINES, "a\nb\nb", "b\na\na"), (LINES, "1 2", "2 1")]);
}

#[test]
fn spacing() {
    check(&["spacing"], &[(LINES, "1 2", "1\n2"), (EXACT, "1\n", "1\r\n"), (SPACED, "1 2", "1  2")]);
    check(&[], &[(LINES, "1 2\n3", "1  2\n4"), (LINES, "1 23", "12 3")]);
    assert!(explain(EXACT, "1\n", "1").unwrap().hints[0].contains(r#"compare = "lines""#));
}

#[test]
fn too_few_digits() {
    check(&["digits"], &[(CLOSE, "3.141593 2.718282", "3.14 2.72"), (LINES, "2.500 2.000", "2.5 2")]);
    check(&["digits"], &[(CLOSE, "1234567.8", "1.23457e+06"), (CLOSE, "123456.789", "123457")]);
    check(&[], &[(CLOSE, "3.141593", "3.15"), (CLOSE, "0.3", "0")]);
    check(
        &["digits"],
        &[(LINES, "2.5", "2.50"), (LINES, "3.14", "3.14159"), (TOKENS, "0.3333333", "0.3333334")],
    );
    check(&[], &[(LINES, "3.14", "3.1516"), (LINES, "2000000", "2000001"), (CLOSE, "3.14", "3.14159")]);
    check(&[], &[(CLOSE, "3.141593 1.5", "3.14 9.5"), (LINES, "120", "12")]);
}

#[test]
fn prompt() {
    check(
        &["prompt"],
        &[(LINES, "3", "Enter a: Enter b: 3"), (LINES, "3\n4", "n?3\n4"), (TOKENS, "3", "합: 3")],
    );
    check(&["prompt"], &[(LINES, "3", "Please enter two numbers\n3")]);
    check(
        &[],
        &[(LINES, "3", "Enter a: 4"), (LINES, "3", "13"), (LINES, "3", "1 3"), (LINES, "30", "12:30")],
    );
    check(&[], &[(LINES, "YES", "NO\nYES"), (LINES, "", "n: ")]);
}

#[test]
fn cut_short() {
    check(&["short"], &[(LINES, "1\n2\n3", "1\n2\n"), (TOKENS, "1 234 5", "1 23"), (UNORDERED, "a\nb", "a")]);
    check(&[], &[(LINES, "1\n2\n3", "1\n9"), (LINES, "123", "12"), (LINES, "1 23", "1 2"), (LINES, "1", "")]);
    check(&[], &[(LINES, "1\n23\n4", "1\n2\n")]);
}
