//! What the shipped solutions, generators and validators share.

pub mod generator;
pub mod validator;

use std::fmt::Debug;
use std::io;
use std::str::FromStr;

/// Standard input, as numbers between any spacing.
pub struct Input {
    text: String,
    position: usize,
}

impl Input {
    /// Reads all of standard input.
    pub fn read() -> Self {
        Self { text: io::read_to_string(io::stdin()).expect("the input is text"), position: 0 }
    }

    /// The next number.
    pub fn number<T: FromStr<Err: Debug>>(&mut self) -> T {
        let rest = self.text[self.position..].trim_ascii_start();
        let token = rest.split_ascii_whitespace().next().expect("the input has another number");
        self.position = self.text.len() - rest.len() + token.len();
        token.parse().expect("the input has only numbers")
    }

    /// A count, and then that many numbers.
    pub fn list<T: FromStr<Err: Debug>>(&mut self) -> Vec<T> {
        (0..self.number::<usize>()).map(|_| self.number()).collect()
    }
}
