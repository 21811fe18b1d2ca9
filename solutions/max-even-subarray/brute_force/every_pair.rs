//! O(N³): adds up the values between every pair of ends.

use solutions::Input;

fn main() {
    let values: Vec<i64> = Input::read().list();
    let mut best = i64::MIN;
    for start in 0..values.len() {
        for end in (start + 2..=values.len()).step_by(2) {
            best = best.max(values[start..end].iter().sum());
        }
    }
    println!("{best}");
}
