//! Languages as data, their syntax trees and drivers, and compiling.

mod build;
pub mod cache;
mod candidate;
mod catalog;
pub mod driver;
mod exception;
mod frontends;
mod libraries;
mod sanitizer;
pub mod submission;
pub mod syntax;
mod template;
mod toolchain;
pub mod wire;

pub use build::{BuildError, Builder, Program, ScriptedBuild, missing_header};
pub use candidate::{BuildCandidate, BuildCandidates, Prelude, RepairRules, SourceFile};
pub use catalog::{Language, Languages, Warm};
pub use exception::Exception;
pub use frontends::{Conventions, Linking, Starter};
pub use sanitizer::SanitizerReport;
pub use toolchain::Toolchain;
