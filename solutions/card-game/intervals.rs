//! O(N²) time and O(N) memory: the mover's best lead on every interval, from short ones to long.

use solutions::Input;

fn first_total(cards: &[i32]) -> i32 {
    // `lead[start]` is for the interval of the current length that begins at `start`.
    let mut lead = cards.to_vec();
    for length in 2..=cards.len() {
        for start in 0..=cards.len() - length {
            let take_left = cards[start] - lead[start + 1];
            let take_right = cards[start + length - 1] - lead[start];
            lead[start] = take_left.max(take_right);
        }
    }
    (cards.iter().sum::<i32>() + lead[0]) / 2
}

fn main() {
    let mut input = Input::read();
    for _ in 0..input.number::<usize>() {
        println!("{}", first_total(&input.list()));
    }
}
