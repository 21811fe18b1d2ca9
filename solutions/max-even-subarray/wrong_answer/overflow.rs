//! Wrong: adds in 32 bits, which wrap around past 2,147,483,647 as an `int` does in Java.

use solutions::Input;

fn main() {
    let values: Vec<i32> = Input::read().list();
    // The best sums of odd and of even length that end at the current value.
    let (mut odd, mut even) = (values[0], 0);
    let mut best = i32::MIN;
    for &value in &values[1..] {
        (odd, even) = (value.wrapping_add(even.max(0)), odd.wrapping_add(value));
        best = best.max(even);
    }
    println!("{best}");
}
