use std::ops::{Deref, DerefMut};

const BYTES: usize = 64 << 10;

/// A buffer for bulk reads. It starts on a page, because on AMD processors the kernel copies
/// several times more slowly to an address just past one, which is where `malloc` puts large blocks.
pub struct Buffer(Box<Pages>);

#[repr(align(4096))]
struct Pages([u8; BYTES]);

impl Default for Buffer {
    fn default() -> Self {
        Self(Box::new(Pages([0; BYTES])))
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0.0
    }
}
