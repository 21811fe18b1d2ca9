//! The brute force, O(N²): keeps what each backpack holds, and adds it up again for every item.

use solutions::Input;

struct Backpack {
    capacity: i64,
    items: Vec<i64>,
}

impl Backpack {
    fn room(&self) -> i64 {
        self.capacity - self.items.iter().sum::<i64>()
    }
}

fn main() {
    let mut input = Input::read();
    let mut backpacks =
        [input.number(), input.number()].map(|capacity| Backpack { capacity, items: Vec::new() });
    let mut left_out = Vec::new();
    for volume in input.list() {
        backpacks.sort_by_key(Backpack::room);
        let [_, roomier] = &mut backpacks;
        roomier.items.push(volume);
        if roomier.room() < 0 {
            left_out.extend(roomier.items.pop());
        }
    }
    println!("{}", left_out.len());
}
