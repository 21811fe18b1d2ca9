//! Wrong: gives up at the first item that does not fit, although a later one may.

use solutions::Input;

fn main() {
    let mut input = Input::read();
    let (mut a, mut b): (u32, u32) = (input.number(), input.number());
    let volumes: Vec<u32> = input.list();
    let mut packed = 0;
    for &volume in &volumes {
        let room = if a >= b { &mut a } else { &mut b };
        if volume <= *room {
            *room -= volume;
            packed += 1;
        } else {
            break;
        }
    }
    println!("{}", volumes.len() - packed);
}
