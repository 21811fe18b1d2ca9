//! O(N): an even subarray is an odd one and one more value; an odd one may also start afresh.

use solutions::Input;

fn main() {
    let values: Vec<i64> = Input::read().list();
    // The best sums of odd and of even length that end at the current value.
    let (mut odd, mut even) = (values[0], 0);
    let mut best = i64::MIN;
    for &value in &values[1..] {
        (odd, even) = (even.max(0) + value, odd + value);
        best = best.max(even);
    }
    println!("{best}");
}
