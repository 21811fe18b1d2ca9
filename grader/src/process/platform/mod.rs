//! Everything that differs by system. A new system is a folder here that implements [`Platform`].

mod interface;
mod running;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use interface::{Platform, Stream, Times};
pub use running::{Launch, Reaped, Running, Sample, Starter};
#[cfg(unix)]
pub use unix::Unix as Os;
#[cfg(windows)]
pub use windows::Windows as Os;

pub type Channel = <Os as Platform>::Channel;
