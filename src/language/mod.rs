//! Languages as data, their syntax trees and drivers, and compiling.

mod build;
mod catalog;
mod draft;
pub mod driver;
mod exception;
mod libraries;
mod sanitizer;
pub mod syntax;
mod template;
mod toolchain;
pub mod wire;

pub use build::{BuildError, Builder, Program, Scripted, missing_header};
pub use catalog::{Language, Languages, Warm};
pub use draft::{Draft, Drafts, Prelude, RepairRules, SourceFile};
pub use exception::Exception;
pub use sanitizer::Finding;
pub use toolchain::Toolchain;
