//! Turns the files that a person saved into a program that can be run.

mod build;
pub mod cache;
mod candidate;
mod catalog;
mod code;
mod exception;
mod frontends;
mod libraries;
mod limits;
mod listing;
mod messages;
mod sanitizer;
pub mod submission;

mod template;
mod toolchain;
pub mod wire;

pub use build::{BuildError, Builder, CompiledFiles, Program, ScriptedBuild, Tools};
pub use candidate::{BuildCandidate, BuildCandidates, Prelude, RepairRules, SourceFile};
pub use catalog::{Language, Languages, Variant, Warm};
pub use code::{Conventions, Linking, Starter, driver, syntax};
pub use exception::Exception;
pub use limits::INTERRUPT;
pub use listing::listing;
pub use sanitizer::SanitizerReport;
pub use toolchain::Toolchain;
