//! From a source to a program that can be run. Builds are confined like runs, and one is used again only
//! when all that it could have depended on is shown to be unchanged.

mod assemble;
mod attempt;
mod builder;
mod built;
mod cargo;
mod command;
mod compile;
mod context;
mod diagnosis;
mod failure;
mod in_copy;
mod input_log;
mod inputs;
mod java;
mod job;
mod launcher;
mod listing;
mod main_class;
mod overlay;
mod precompile;
mod read_scope;
mod sample;
mod shims;
mod source_text;
mod stage;
mod stand_in;
mod survey;
mod surveyor;
mod toolchain;
mod user_tool;
mod warnings;

pub use builder::Builder;
pub use built::{Built, Runnable};
pub use diagnosis::without_folder;
pub use failure::BuildFailure;
pub use input_log::InputLog;
pub use overlay::{contents_of_copy, entry_of_copy};
pub use source_text::MAX_SOURCE_BYTES;
pub use survey::{Recheck, Surveys};
pub use surveyor::Surveyor;
pub use toolchain::programs_of;
