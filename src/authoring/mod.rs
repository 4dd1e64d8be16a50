//! Writes files for people: starter solutions, and problems that are new or come from elsewhere.

mod blueprint;
pub mod import;
mod new_file;
pub mod notation;
pub mod scaffold;
mod signature;
mod starter;
mod written_type;

pub use blueprint::Blueprint;
pub use new_file::write_new;
pub use starter::{own_starters, starter_file, starters};
