//! `class gradebook`: the platform's own gradebook, with one column filled in.

use std::collections::BTreeMap;
use std::path::Path;

use super::error::{Outcome, Result, refuse, save};
use super::link::{FIRST_NAMES, LAST_NAMES, Links, WHOLE_NAMES};
use super::maximum::{MAXIMUM_COLUMNS, maximum};
use super::sheet::{Sheet, letters};
use crate::config::did_you_mean;
use crate::model::text::{count, decimal, some_of};
use crate::model::{RealPath, Report, StudentRecord};
use crate::report::{Student, final_marks};

/// What Canvas writes for a student who is excused, or who was not given the assignment.
const NOT_TO_BE_MARKED: [&str; 2] = ["EX", "N/A"];

pub struct Gradebook<'a> {
    pub file: &'a Path,
    pub column: &'a str,
    pub id_column: Option<&'a str>,
    pub out_of: Option<f64>,
    pub output: &'a Path,
}

impl Gradebook<'_> {
    pub fn fill(&self, report: &Report) -> Result<Outcome> {
        let students = final_marks(report).or_else(refuse)?;
        let mut links = Links::read(self.file, self.id_column)?;
        let column = self.find_column(&links)?;
        let (heading, mark) = (links.sheet.cell(links.sheet.head, column), links.sheet.decimal_mark());
        let worth: f64 = report.problems.iter().map(|problem| problem.max_score).sum();
        if worth <= 0.0 {
            return refuse("the problems are worth no points");
        }
        let mut outcome = Outcome::default();
        let (mut filled, mut maxima) = (0, Vec::new());
        for (row, student) in self.rows_to_fill(&links, &students, &mut outcome) {
            let old = links.sheet.cell(row, column);
            if NOT_TO_BE_MARKED.iter().any(|word| old.eq_ignore_ascii_case(word)) {
                outcome
                    .warnings
                    .push(format!("{} has a mark, but the gradebook says {old}, which stays", student.name));
                continue;
            }
            let out_of = match self.out_of {
                Some(out_of) => out_of,
                None => maximum(&links, row, column, mark)?.unwrap_or(worth),
            };
            if student.total() > worth {
                outcome.warnings.push(format!(
                    "{} has more than full marks, which the platform may refuse",
                    student.name
                ));
            }
            let scaled = decimal((student.total() / worth * out_of * 100.0 + 1e-7).round() / 100.0, 2);
            links.sheet.set(row, column, scaled.replace('.', &mark.to_string()).into_bytes());
            filled += 1;
            maxima.extend((!maxima.contains(&out_of)).then_some(out_of));
        }
        let mut sheet = links.sheet;
        outcome.warnings.extend(keep_names_text(&mut sheet));
        if drop_what_brightspace_refuses(&mut sheet) {
            if self.output.real_path().ok() == self.file.real_path().ok() {
                return refuse(
                    "Brightspace's upload has no names, so -o must be another file than the gradebook",
                );
            }
            outcome.summary.push("left out the names and addresses, which Brightspace does not take".into());
        }
        save(self.output, |out| sheet.write(out))?;
        let scale: String = maxima.iter().map(|out_of| format!(", out of {}", decimal(*out_of, 2))).collect();
        outcome.summary.push(format!(
            "{}: {} under \"{heading}\"{scale}",
            self.output.display(),
            count(filled, "mark")
        ));
        Ok(outcome)
    }

    fn find_column(&self, links: &Links) -> Result<usize> {
        let (headings, file) = (links.sheet.headings(), self.file.display());
        let wanted = self.column.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, columns) = (wanted.to_lowercase(), 0..headings.len());
        let starts = |heading: &str| heading.to_lowercase().starts_with(&name);
        // `Lab 1` is not `Lab 10` or `Lab 1.5`.
        let splits_a_number = |heading: &str| {
            let is_digit = |letter: char| letter.is_ascii_digit();
            let heading = heading.to_lowercase();
            let rest = heading.strip_prefix(&name).unwrap_or_default();
            name.ends_with(is_digit) && rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit)
        };
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &|heading| heading == wanted,
            &|heading| heading.to_lowercase() == name,
            &|heading| starts(heading) && !splits_a_number(heading),
            &starts,
        ];
        let found = tests
            .iter()
            .map(|test| columns.clone().filter(|&column| test(&headings[column])).collect::<Vec<_>>())
            .find(|found| !found.is_empty());
        let quoted = |columns: &[usize]| {
            some_of(columns.iter().map(|&column| format!("\"{}\"", headings[column])), 30)
        };
        let column = match found.as_deref() {
            Some(&[column]) => column,
            Some(several) => {
                return refuse(format!(
                    "`{wanted}` fits several columns of {file}: {}; give more of the heading",
                    quoted(several)
                ));
            }
            None => {
                let nearest = did_you_mean(&wanted, headings.iter().map(String::as_str));
                return refuse(format!(
                    "{file} has no column `{wanted}`; it has {}{nearest}",
                    quoted(&columns.collect::<Vec<_>>())
                ));
            }
        };
        let heading = &headings[column];
        let is_about_the_student = links.columns.iter().any(|(_, own)| *own == column)
            || name_columns(&links.sheet).contains(&column);
        if splits_a_number(heading) {
            refuse(format!(
                "{file} has no column `{wanted}`, only \"{heading}\"; give its whole number if you mean that one"
            ))
        } else if is_about_the_student || MAXIMUM_COLUMNS.contains(&letters(heading).as_str()) {
            refuse(format!("\"{heading}\" in {file} is no column of marks"))
        } else {
            Ok(column)
        }
    }

    /// A row is filled only where it is one student's, and theirs alone.
    fn rows_to_fill<'a>(
        &self,
        links: &Links,
        students: &'a [Student],
        outcome: &mut Outcome,
    ) -> Vec<(usize, &'a Student<'a>)> {
        let file = self.file.display();
        let mut claims: BTreeMap<usize, Vec<&Student>> = BTreeMap::new();
        let unknown = StudentRecord::default();
        for student in students {
            let (author, record) = (student.name, student.record.unwrap_or(&unknown));
            let way_out = format!("name the row as `row` under [class.adjust.\"{author}\"], and run again");
            if student.is_partial {
                outcome.faults.push(format!(
                    "{author} gets no mark, as some of their work was not judged; the run says why"
                ));
                continue;
            } else if !student.has_mark() {
                let unmarked = format!(
                    "{author} handed in nothing that could be graded, so their row is left as it was"
                );
                outcome.warnings.extend((!record.absent).then_some(unmarked));
                continue;
            }
            let team = links.of_team(&record.identity);
            let searches: Vec<_> = match &record.rows[..] {
                [] if !team.is_empty() => team.into_iter().map(|row| ([row].into(), String::new())).collect(),
                [] => {
                    vec![(links.of_student(author, &record.identity), links.sought(author, &record.identity))]
                }
                named => named.iter().map(|id| (links.with_any_id(id), format!("the id {id}"))).collect(),
            };
            for (rows, sought) in searches {
                match (rows.first(), rows.len()) {
                    (Some(&row), 1) => claims.entry(row).or_default().push(student),
                    (None, _) => outcome.faults.push(format!(
                        "{author} has a mark, but {file} has no row with {sought}; add the row, or {way_out}"
                    )),
                    (_, several) => outcome.faults.push(format!(
                        "{author} has a mark, but {file} has {several} rows with {sought}; {way_out}"
                    )),
                }
            }
        }
        let alone = |(row, mut students): (usize, Vec<&'a Student>)| {
            students.dedup_by_key(|student| student.name);
            if students.len() > 1 {
                let names = some_of(students.iter().map(|student| student.name), 5);
                outcome.faults.push(format!("{names} fit the same row of {file}, so none gets it; name each one's as `row` under [class.adjust]"));
            }
            (students.len() == 1).then(|| (row, students[0]))
        };
        claims.into_iter().filter_map(alone).collect()
    }
}

fn name_columns(sheet: &Sheet) -> Vec<usize> {
    let names = WHOLE_NAMES.into_iter().chain(FIRST_NAMES).chain(LAST_NAMES);
    names.filter_map(|name| sheet.column(&[name])).collect()
}

/// Students choose their own names, and no platform matches by one where it has an id.
fn keep_names_text(sheet: &mut Sheet) -> Option<String> {
    let mut changed = Vec::new();
    for column in name_columns(sheet) {
        for row in sheet.body() {
            let name = sheet.cell(row, column);
            if name.len() > 1 && name.starts_with(['=', '+', '-', '@']) {
                sheet.rows[row][column].insert(0, b'\'');
                changed.push(name);
            }
        }
    }
    let names = some_of(&changed, 3);
    (!changed.is_empty()).then(|| {
        format!("a spreadsheet would take these names for formulas, so they now start with ': {names}")
    })
}

/// Says whether there was any such column.
fn drop_what_brightspace_refuses(sheet: &mut Sheet) -> bool {
    let mut columns = [name_columns(sheet), sheet.column(&["email"]).into_iter().collect()].concat();
    if sheet.column(&["endoflineindicator"]).is_none() {
        columns.clear();
    }
    columns.sort();
    for &column in columns.iter().rev() {
        sheet.rows[sheet.head..]
            .iter_mut()
            .filter(|row| column < row.len())
            .for_each(|row| _ = row.remove(column));
    }
    !columns.is_empty()
}
