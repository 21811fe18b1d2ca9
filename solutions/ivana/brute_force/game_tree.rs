//! O(N² 2^N): plays out every game by the rules as they are stated.

use solutions::Input;

/// How many more odd numbers the mover ends with than the opponent, by taking `choice` now.
fn lead_after(choice: usize, numbers: &[u32], taken: &mut [bool]) -> i32 {
    let n = numbers.len();
    taken[choice] = true;
    let mut best_reply = None;
    for reply in 0..n {
        if !taken[reply] && (taken[(reply + 1) % n] || taken[(reply + n - 1) % n]) {
            best_reply = best_reply.max(Some(lead_after(reply, numbers, taken)));
        }
    }
    taken[choice] = false;
    i32::from(numbers[choice] % 2 == 1) - best_reply.unwrap_or(0)
}

fn main() {
    let numbers = Input::read().list();
    let mut taken = vec![false; numbers.len()];
    println!(
        "{}",
        (0..numbers.len()).filter(|&opening| lead_after(opening, &numbers, &mut taken) > 0).count()
    );
}
