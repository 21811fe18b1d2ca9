//! Aligns a few lines or words, and marks the parts of two clipped lines that differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::clip::Clip;
use super::rule;
use super::scanner::is_space;
use crate::model::{Comparison, Mode, text};

/// Items of the answer, and those that stand in their place in the output.
pub struct Stretch {
    pub answer: Range<usize>,
    pub output: Range<usize>,
    pub differs: bool,
}

/// Aligns two short lists. Items stay side by side unless a shift explains more, so that one
/// wrong `YES` among many is not shown as an insertion here and a deletion there.
pub fn align(answer: &[&[u8]], output: &[&[u8]], same: impl Fn(&[u8], &[u8]) -> bool) -> Vec<Stretch> {
    let at = |items: &[&[u8]], index: usize| index.min(items.len())..(index + 1).min(items.len());
    let side_by_side: Vec<_> = (0..answer.len().max(output.len()))
        .map(|index| Stretch {
            answer: at(answer, index),
            output: at(output, index),
            differs: !answer.get(index).zip(output.get(index)).is_some_and(|(a, b)| same(a, b)),
        })
        .collect();
    if cost(&side_by_side) <= 1 {
        return side_by_side;
    }
    // An item's key is the first item of the answer that it matches.
    let keys = |items: &[&[u8]]| -> Vec<_> {
        items.iter().map(|item| answer.iter().position(|known| same(known, item))).collect()
    };
    let shifted: Vec<_> = similar::capture_diff_slices(Algorithm::Myers, &keys(answer), &keys(output))
        .iter()
        .map(|step| Stretch {
            answer: step.old_range(),
            output: step.new_range(),
            differs: step.tag() != DiffTag::Equal,
        })
        .collect();
    if cost(&shifted) < cost(&side_by_side) { shifted } else { side_by_side }
}

fn cost(stretches: &[Stretch]) -> usize {
    let differing = stretches.iter().filter(|stretch| stretch.differs);
    differing.map(|stretch| stretch.answer.len().max(stretch.output.len())).sum()
}

/// The marks of each line. Both are clipped around their first difference. With `only_first`,
/// what follows that does not correspond and is left unmarked.
pub fn between(
    comparison: &Comparison,
    answer: &Clip,
    output: &Clip,
    only_first: bool,
) -> [Vec<[usize; 2]>; 2] {
    let sides = [Words::of(comparison, answer), Words::of(comparison, output)];
    let same = |a: &[u8], b: &[u8]| match a.first().is_some_and(|&byte| is_space(byte)) {
        true => a == b,
        false => b.first().is_some_and(|&byte| !is_space(byte)) && rule::holds_for(comparison, a, b),
    };
    let mut stretches =
        if only_first { Vec::new() } else { align(&sides[0].bytes(), &sides[1].bytes(), same) };
    if answer.cut_end || output.cut_end {
        // A difference that runs into a cut may be the cut's doing.
        while stretches.len() > 1 && stretches.last().is_some_and(|last| last.differs) {
            stretches.pop();
        }
    }
    stretches.retain(|stretch| stretch.differs);
    if stretches.is_empty() {
        stretches.push(Stretch { answer: 0..1, output: 0..1, differs: true });
    }
    let mut marks = [Vec::new(), Vec::new()];
    for stretch in stretches {
        let mut parts = [sides[0].span(stretch.answer), sides[1].span(stretch.output)];
        if !rule::by_tokens(comparison) {
            narrow(&answer.after, &output.after, &mut parts);
        }
        for ((marks, side), part) in marks.iter_mut().zip(&sides).zip(parts) {
            side.mark(part, marks);
        }
    }
    marks
}

/// Leaves out what two parts of the same length start and end with in common.
/// At different lengths, such as of two numbers, a shared digit is only chance.
fn narrow(answer: &[u8], output: &[u8], parts: &mut [Range<usize>; 2]) {
    let texts = (str::from_utf8(&answer[parts[0].clone()]), str::from_utf8(&output[parts[1].clone()]));
    let (Ok(answer), Ok(output)) = texts else { return };
    if answer.len() != output.len() || answer == output {
        return;
    }
    let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let start: usize = answer.chars().zip(output.chars()).map_while(shared).sum();
    let end: usize = answer.chars().rev().zip(output.chars().rev()).map_while(shared).sum();
    for part in parts {
        *part = part.start + start..part.end - end;
    }
}

/// What follows a clip's point of interest, as tokens and, where it counts, single spaces.
struct Words<'a> {
    clip: &'a Clip,
    spans: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    fn of(comparison: &Comparison, clip: &'a Clip) -> Self {
        let (mut start, mut spans) = (0, Vec::new());
        for word in clip.after.chunk_by(|&a, &b| !is_space(a) && !is_space(b)) {
            if comparison.mode != Mode::Tokens || !is_space(word[0]) {
                spans.push(start..start + word.len());
            }
            start += word.len();
        }
        Self { clip, spans }
    }

    fn bytes(&self) -> Vec<&'a [u8]> {
        self.spans.iter().map(|span| &self.clip.after[span.clone()]).collect()
    }

    fn span(&self, words: Range<usize>) -> Range<usize> {
        let spans = self.spans.get(words).unwrap_or_default();
        spans.first().zip(spans.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    fn mark(&self, part: Range<usize>, marks: &mut Vec<[usize; 2]>) {
        let lead = self.clip.lead().chars().count();
        let [start, end] = [part.start, part.end]
            .map(|offset| lead + text::from_bytes(&self.clip.after[..offset]).chars().count());
        match marks.last_mut() {
            _ if start == end => {}
            Some(last) if last[1] == start => last[1] = end,
            _ => marks.push([start, end]),
        }
    }
}
