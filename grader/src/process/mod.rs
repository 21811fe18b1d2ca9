//! Starting, limiting, measuring and confining a program. This module says what happened, never
//! what the verdict is, and it holds all of the crate's `unsafe`.
//!
//! Programs are not started by the grader itself but by a worker: this binary again, small and
//! long-lived, one for each job slot. A small parent starts programs quickly and does not inflate
//! their peak memory, and it can be confined once for all of its runs. The grader sends it a
//! [`Call`] with three streams and gets back a [`Usage`]. When the grader goes away, the
//! worker sees its channel close, ends the running program and cleans up.

mod atomic;
mod attached;
mod buffer;
mod call;
mod cancel;
mod capture;
mod communicate;
mod confinement;
mod converse;
mod cores;
mod feed;
mod file_list;
mod handle;
mod launcher;
mod line_ends;
mod message;
mod platform;
mod scratch;
mod supervise;
#[cfg(test)]
mod tests;
mod transcript;
mod worker;

pub use atomic::{Durability, write_atomically};
pub use attached::{Attachment, Given};
pub use buffer::Buffer;
pub use call::{Access, Bounds, Call, Crash, End, Program, Remainder, Stop, Usage};
pub use cancel::Cancel;
pub use capture::{Finished, Stdin};
pub use communicate::{Party, Pipes, communicate};
pub use confinement::{Confinement, Secrets};
pub use converse::{Conversation, converse};
pub use feed::Feed;
pub use file_list::FileList;
pub use handle::{Failure, Worker};
pub use launcher::{Host, Launcher};
pub use platform::{Os, Platform, Times};
pub use scratch::{has_less_room, hash_of_file, is_disk_full, open_binary_result, open_result, remove_tree};
pub use transcript::Transcript;
