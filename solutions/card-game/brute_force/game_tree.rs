//! O(2^N): plays out every game, and remembers nothing.

use solutions::Input;

/// The totals of the player to move and of the other one.
fn totals(cards: &[u32]) -> (u32, u32) {
    let Some(last) = cards.len().checked_sub(1) else { return (0, 0) };
    let take = |card: u32, rest: &[u32]| {
        let (theirs, mine) = totals(rest);
        (mine + card, theirs)
    };
    take(cards[0], &cards[1..]).max(take(cards[last], &cards[..last]))
}

fn first_total(cards: &[u32]) -> u32 {
    totals(cards).0
}

fn main() {
    let mut input = Input::read();
    for _ in 0..input.number::<usize>() {
        println!("{}", first_total(&input.list()));
    }
}
