//! One module for each way of showing a report.

pub mod audit_json;
mod changes;
pub mod class_json;
pub mod html;
pub mod hunt_json;
pub mod json;
pub mod junit;
mod markdown;
mod matrix;
pub mod progress;
mod schema;
pub mod statement;
pub mod terminal;

use crate::model::Report;

/// All that one command found, for the formats that hold several problems in one file.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub reports: &'a [&'a Report],
    pub faults: &'a [Fault],
}

/// Something wrong with a problem itself, which no verdict shows.
pub struct Fault {
    pub problem: String,
    pub message: String,
}
