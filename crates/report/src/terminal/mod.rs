//! The report for people, 80 columns wide. No text from a submission reaches it unescaped.

mod case;
pub mod changes;
pub mod check;
pub mod class;
mod many;
pub mod matrix;
mod one;
pub mod stress;
pub mod student;
mod style;

pub use case::plain_case;
pub use style::{BAD, FAINT, GOOD, STRONG, fit, paint, wrap};

use crate::format::{safe_lines, spelled_out_lines};
use gavel_model::Report;
use std::io::Write;

/// `are_known`: these are the problem's own solutions.
pub fn render(report: &Report, are_known: bool) -> String {
    let lines = match &report.submissions[..] {
        [only] if !are_known => one::render(report, only),
        _ => many::render(report, are_known),
    };
    lines.join("\n") + "\n"
}

/// On standard error, for what is neither a result nor a fault.
pub fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", safe_lines(text).join("\n"));
}

pub fn warn(text: &str) {
    complain(&paint(style::DOUBTFUL, "warning:"), &safe_lines(text));
}

/// An error quotes faulty input, whose fault may be a character that cannot be seen.
pub fn error(text: &str) {
    complain(&paint(BAD, "error:"), &spelled_out_lines(text));
}

fn complain(label: &str, lines: &[String]) {
    let _ = writeln!(anstream::stderr(), "{label} {}", lines.join("\n"));
}
