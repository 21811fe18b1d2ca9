//! What a difference says and shows.

use super::*;
use crate::model::DiffLine;

/// Each row as `expected | actual`, with `!` for the bar if it differs and marks in brackets.
#[track_caller]
fn rows(comparison: Comparison, answer: &str, output: &str) -> Vec<String> {
    let draw = |line: Option<DiffLine>| {
        let Some(line) = line else { return "-".to_owned() };
        let mut text: Vec<char> = line.text.chars().collect();
        for &[start, end] in line.marks.iter().rev() {
            text.insert(end, ']');
            text.insert(start, '[');
        }
        format!("{}:{}", line.number, String::from_iter(text))
    };
    let rows = explain(comparison, answer, output).unwrap().diff.rows.into_iter();
    rows.map(|row| {
        format!("{} {} {}", draw(row.expected), if row.differs { '!' } else { '|' }, draw(row.actual))
    })
    .collect()
}

fn numbers(numbers: impl Iterator<Item = u32>) -> String {
    numbers.map(|number| format!("{number}\n")).collect()
}

#[test]
fn messages_places_and_counts() {
    let error = "(absolute error 1e-5 > 1e-6, relative error 3.3e-5 > 1e-6)";
    let off = format!(r#"line 1, column 3: expected "0.3", got "0.30001" {error}"#);
    let table = [
        (LINES, "a\nb\n12345 6", "a\nb\n12345 4", r#"line 3, column 7: expected "6", got "4""#, (3, 7), 1),
        (LINES, "12345\n1", "12945\n2", r#"line 1, column 3: expected "12345", got "12945""#, (1, 3), 2),
        (LINES, "가각", "가간", r#"line 1, column 2: expected "가각", got "가간""#, (1, 2), 1),
        (LINES, "1 2", "1", r#"line 1, column 2: expected " 2", got nothing more on the line"#, (1, 2), 1),
        (LINES, "1 2", "1  2", r#"line 1, column 3: expected "2", got " 2""#, (1, 3), 1),
        (LINES, "1", "\u{feff}1", r#"line 1, column 1: expected "1", got "\u{feff}1""#, (1, 1), 1),
        (LINES, "1\n2\n3\n4\n5\n", "1\n2\n3\n", "the output ends after 3 lines; the answer has 5", (4, 1), 2),
        (LINES, "1\n", "1\n2\n", "the answer ends after 1 line; the output has 2", (2, 1), 1),
        (LINES, "1\n", "\n", "the output is empty; the answer has 1 line", (1, 1), 1),
        (LINES, "", "1", "the answer is empty; the output has 1 line", (1, 1), 1),
        (LINES, "1\n2\n3\n4", "1\n3\n4", r#"line 2 of the answer is missing: "2""#, (2, 1), 1),
        (LINES, "1\n2", "debug\n1\n2", r#"line 1 of the output is extra: "debug""#, (1, 1), 1),
        (EXACT, "1\n", "1\r\n", r#"line 1, column 2: expected "\n", got "\r\n""#, (1, 2), 1),
        (EXACT, "1\n", "1\n\n", "the answer ends after 1 line; the output has 2", (2, 1), 1),
        (TOKENS, "1 2 34 5", "1\n2\n  35\n5", r#"line 3, column 3: expected "34", got "35""#, (3, 3), 1),
        (
            TOKENS,
            "1 2 3",
            "1\n2",
            r#"line 2, column 2: expected "3", got nothing more on the line"#,
            (2, 2),
            1,
        ),
        (
            TOKENS,
            "1 2\n3",
            "1\n2",
            r#"the output ends after 2 lines; the answer goes on with "3""#,
            (3, 1),
            1,
        ),
        (CLOSE, "1 0.3", "1 0.30001", &off, (1, 3), 1),
        (CLOSE, "7", "8", r#"line 1, column 1: expected "7", got "8" (integers must be equal)"#, (1, 1), 1),
        (UNORDERED, "a\nb 1\nc", "c\na\nb 2", r#"line 3, column 3: expected "1", got "2""#, (3, 3), 1),
        (UNORDERED, "a\nb", "b\na\nb", r#"line 3 of the output is extra: "b""#, (3, 1), 1),
        (UNORDERED, "a\nb\nc", "c\na", r#"line 2 of the answer is missing: "b""#, (3, 1), 1),
    ];
    for (comparison, answer, output, message, place, differing_lines) in table {
        let found = explain(comparison, answer, output).unwrap();
        assert_eq!(found.message, message);
        assert_eq!((found.mismatch.line, found.mismatch.column), place, "{message}");
        assert_eq!(found.diff.differing_lines, differing_lines, "{message}");
    }
}

#[test]
fn bytes_that_are_not_text() {
    let found = explain(LINES, b"\xb0\xa1 \xff", b"\xb0\xa1 \xfe").unwrap();
    assert_eq!(found.message, r#"line 1, column 4: expected "\xFF", got "\xFE""#);
    assert_eq!(found.diff.rows[0].actual.as_ref().unwrap().marks, [[9, 13]]);
}

#[test]
fn a_missing_line_shows_as_such() {
    let (answer, output) = (numbers(1..50_000), numbers((1..50_000).filter(|&number| number != 30_000)));
    let shown = rows(LINES, &answer, &output);
    assert_eq!(shown[..2], ["29998:29998 | 29998:29998", "29999:29999 | 29999:29999"]);
    assert_eq!(shown[2..4], ["30000:[30000] ! -", "30001:30001 | 30000:30001"]);
    assert_eq!((shown.len(), shown.iter().filter(|row| row.contains('!')).count()), (8, 1));
    assert_eq!(rows(CLOSE, "1.0\n2.0\n3.0", "2\n3"), ["1:[1.0] ! -", "2:2.0 | 1:2", "3:3.0 | 2:3"]);
}

#[test]
fn one_wrong_line_among_repeated_ones_stays_in_its_row() {
    assert_eq!(rows(LINES, "Y\nN\nN", "N\nN\nN"), ["1:[Y] ! 1:[N]", "2:N | 2:N", "3:N | 3:N"]);
}

#[test]
fn only_what_breaks_the_rule_is_marked() {
    assert_eq!(
        rows(LINES, "1 205 3 44\nx", "1 215 3 7\nx \r\n"),
        ["1:1 2[0]5 3 [44] ! 1:1 2[1]5 3 [7]", "2:x | 2:x"]
    );
    assert_eq!(rows(LINES, "1 2 3", "1  2 3"), ["1:1 2 3 ! 1:1 [ ]2 3"]);
    assert_eq!(rows(CLOSE, "1.5 2.0\n3.0", "1.6  2\n3"), ["1:[1.5] 2.0 ! 1:[1.6]  2", "2:3.0 | 2:3"]);
    assert_eq!(rows(TOKENS, "1 2 3", "1\n9\n3"), ["- | 1:1", "1:1 [2] 3 ! 2:[9]"]);
    assert_eq!(rows(EXACT, "a\nb\n", "a\nb"), ["1:a | 1:a", "2:b[\n] ! 2:b"]);
}

#[test]
fn a_long_line_is_clipped_around_the_difference() {
    let line = |middle| format!("{0}{middle}{0}", "가".repeat(40_000));
    for comparison in [LINES, TOKENS, UNORDERED, EXACT] {
        let found = explain(comparison, line('나'), line('낙')).unwrap();
        assert_eq!(found.mismatch.column, 40_001);
        assert_eq!(found.mismatch.actual, format!("…{}낙{}…", "가".repeat(12), "가".repeat(17)));
        assert_eq!(found.diff.rows[0].actual.as_ref().unwrap().marks[0][0], 13);
    }
}

#[test]
fn unordered_names_a_line_when_there_are_too_many_to_count() {
    let found = explain(UNORDERED, numbers(0..70_000), numbers(70_000..140_000)).unwrap();
    assert!(found.message.contains("of the output is extra"), "{}", found.message);
    assert!((66_000..=70_000).contains(&found.diff.differing_lines), "{}", found.diff.differing_lines);
}
