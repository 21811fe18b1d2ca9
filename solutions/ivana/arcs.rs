//! O(N²). After the opening move the free numbers form an arc, and each move takes one of its ends.

use solutions::Input;

fn main() {
    let odd: Vec<i32> = Input::read().list::<i32>().iter().map(|number| number % 2).collect();
    let n = odd.len();

    // `lead[start]` is the mover's best lead on the arc of the current length that begins at `start`.
    let mut lead = vec![0; n];
    for length in 1..n {
        let best = |start: usize| {
            let take_first = odd[start] - lead[(start + 1) % n];
            let take_last = odd[(start + length - 1) % n] - lead[start];
            take_first.max(take_last)
        };
        lead = (0..n).map(best).collect();
    }
    println!("{}", (0..n).filter(|&opening| odd[opening] > lead[(opening + 1) % n]).count());
}
