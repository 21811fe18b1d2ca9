//! Cells lined up in columns, by the width that a terminal gives them.

use crate::report::line::{Line, Tone};

pub const GAP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub fn widths(rows: &[Vec<Line>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0);
    (0..columns).map(widest).collect()
}

/// One row. A column of no width takes no gap either.
pub fn row(cells: Vec<Line>, widths: &[usize], align: impl Fn(usize) -> Align) -> Line {
    let cells = cells.into_iter().zip(widths).enumerate().filter(|(_, (_, width))| **width > 0);
    cells.fold(Line::default(), |line, (column, (cell, width))| {
        let spare = width.saturating_sub(cell.width());
        match align(column) {
            Align::Left => line.then(cell.indented(GAP)).with(Tone::Plain, " ".repeat(spare)),
            Align::Right => line.then(cell.indented(GAP + spare)),
        }
    })
}

/// Rows of a label and figures. Figures that do not fit go on in another table, beside the labels again.
pub fn folded(rows: &[Vec<Line>], columns: usize) -> Vec<Vec<Line>> {
    let widths = widths(rows);
    let (mut tables, mut from) = (Vec::new(), 1);
    while from < widths.len() {
        let mut used = GAP + widths[0];
        let fits = |width: &&usize| {
            used += GAP + **width;
            used <= columns
        };
        let to = from + widths[from..].iter().take_while(fits).count().max(1);
        let part = [&widths[..1], &widths[from..to]].concat();
        let align = |column| if column == 0 { Align::Left } else { Align::Right };
        tables.push(
            rows.iter().map(|cells| row([&cells[..1], &cells[from..to]].concat(), &part, align)).collect(),
        );
        from = to;
    }
    tables
}
