//! O(N). A card at least as large as both its neighbours is taken as soon as it is uncovered, and
//! then so is the other neighbour. The three therefore act as one card worth `left - peak + right`.
//! Once no peak is left the row falls and then rises, and taking the larger end is best.

use std::cmp::Reverse;

use solutions::Input;

fn first_total(cards: &[i64]) -> i64 {
    let mut row = Vec::new();
    for &card in cards {
        row.push(card);
        while let [.., left, peak, right] = row[..]
            && peak >= left.max(right)
        {
            row.truncate(row.len() - 3);
            row.push(left - peak + right);
        }
    }
    // The row is two sorted runs, which a stable sort merges in linear time.
    row.sort_by_key(|&card| Reverse(card));
    let lead = row.iter().rev().fold(0, |opponents_lead, card| card - opponents_lead);
    (cards.iter().sum::<i64>() + lead) / 2
}

fn main() {
    let mut input = Input::read();
    for _ in 0..input.number::<usize>() {
        println!("{}", first_total(&input.list()));
    }
}
