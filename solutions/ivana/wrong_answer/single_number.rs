//! Wrong only for N = 1: it starts from arcs of one number, so the opponent takes the number that
//! the opening move already took. It passes every sample.

use solutions::Input;

fn main() {
    let odd: Vec<i32> = Input::read().list::<i32>().iter().map(|number| number % 2).collect();
    let n = odd.len();

    // `lead[start]` is the mover's best lead on the arc of the current length that begins at `start`.
    let mut lead = odd.clone();
    for length in 2..n {
        let best = |start: usize| {
            let take_first = odd[start] - lead[(start + 1) % n];
            let take_last = odd[(start + length - 1) % n] - lead[start];
            take_first.max(take_last)
        };
        lead = (0..n).map(best).collect();
    }
    println!("{}", (0..n).filter(|&opening| odd[opening] > lead[(opening + 1) % n]).count());
}
