//! One case: the run, then a comparison, a checker or an interactor, to a verdict.

mod batch;
mod case;
mod checker;
mod evidence;
mod failure;
mod feedback;
mod grader;
mod hints;
mod interactive;
mod output;
mod passes;
mod ruling;
mod sanitizer;
mod session;
mod streams;
mod surroundings;
mod test_file;

pub use case::{Doubt, Judge, Judged, helper_runnable};
pub use failure::how_it_failed;
pub use session::{Environment, SandboxMode, Session, SessionError, Slot};
pub use streams::run_on;
pub use test_file::TestFile;
