//! Wrong: always takes the larger end, even when that uncovers a better card, as in `1 2 5 2`.

use solutions::Input;

fn first_total(mut cards: &[u32]) -> u32 {
    let mut totals = [0, 0];
    for turn in 0..cards.len() {
        let last = cards.len() - 1;
        totals[turn % 2] += cards[0].max(cards[last]);
        cards = if cards[0] > cards[last] { &cards[1..] } else { &cards[..last] };
    }
    totals[0]
}

fn main() {
    let mut input = Input::read();
    for _ in 0..input.number::<usize>() {
        println!("{}", first_total(&input.list()));
    }
}
