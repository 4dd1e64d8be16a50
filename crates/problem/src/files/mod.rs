//! A problem's files, wherever they are kept and however they were saved.

mod encoding;
mod path;
mod stored;
mod walk;

pub use encoding::{decode_side_file, decode_toml};
pub use path::{ProblemPath, set_bundled, without_dots};
pub use stored::{in_memory, read_test_file, stored};
pub use walk::walk;
