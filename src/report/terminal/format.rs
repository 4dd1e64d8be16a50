//! Colours, units and fitting text to the screen.

use crate::model::{Verdict, readable, visible};
use anstyle::{AnsiColor, Style};
use std::time::Duration;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const WIDTH: usize = 80;
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Skipped => FAINT,
        Verdict::JudgeError => DOUBTFUL,
        _ => BAD,
    }
}

/// For names and sentences. A program's code, input or output goes through [`spelled_out`].
pub fn safe(text: &str) -> String {
    readable(text)
}

pub fn safe_lines(text: &str) -> Vec<String> {
    lines_without_tabs(text, safe)
}

/// With every character that cannot be seen written as an escape.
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

/// Made safe, and broken into lines that each start with `indent` spaces.
pub fn wrap(text: &str, indent: usize) -> Vec<String> {
    let margin = " ".repeat(indent);
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(&margin)
        .subsequent_indent(&margin);
    let options = options
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&safe_lines(text).join("\n"), options)
        .lines()
        .map(String::from)
        .collect()
}

fn start_within(letters: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used < width
    };
    letters.take_while(fits).collect()
}

pub fn cut(text: &str, width: usize) -> String {
    match text.width() <= width {
        true => text.to_owned(),
        false => start_within(text.chars(), width)
            .into_iter()
            .chain(['…'])
            .collect(),
    }
}

/// Made safe and exactly `width` wide. A long name keeps its end, which tells files apart.
pub fn fit(name: &str, width: usize) -> String {
    let mut name = safe(name);
    if name.width() > width {
        name = start_within(name.chars().rev(), width)
            .into_iter()
            .chain(['…'])
            .rev()
            .collect();
    }
    let padding = " ".repeat(width.saturating_sub(name.width()));
    name + &padding
}

pub fn widest<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    names.map(|name| safe(name).width()).max().unwrap_or(0)
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms if ms < 9.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", points(ms / 1000.0)),
    }
}

/// To two decimals, without needless zeros.
pub fn points(points: f64) -> String {
    format!("{points:.2}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
