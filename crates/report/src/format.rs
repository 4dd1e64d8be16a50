//! Text, times and points as every kind of report writes them.

use gavel_model::{readable, visible};
use std::time::Duration;

/// Escapes text for names and sentences. A program's code, input or output goes through
/// [`spelled_out`].
pub fn safe(text: &str) -> String {
    readable(text)
}

pub fn safe_lines(text: &str) -> Vec<String> {
    lines_without_tabs(text, safe)
}

/// The text with every character that cannot be seen written as an escape.
pub fn spelled_out(text: &str) -> String {
    visible(text.as_bytes())
}

pub fn spelled_out_lines(text: &str) -> Vec<String> {
    lines_without_tabs(text, spelled_out)
}

/// Tabs become spaces, since compilers line their marks up with them.
fn lines_without_tabs(text: &str, escape: fn(&str) -> String) -> Vec<String> {
    text.lines()
        .map(|line| escape(&line.replace('\t', "    ")))
        .collect()
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms if ms < 9.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", points(ms / 1000.0)),
    }
}

/// Shows points to two decimals, without needless zeros.
pub fn points(points: f64) -> String {
    format!("{points:.2}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}
