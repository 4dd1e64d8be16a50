//! Source code with numbered lines and marked stretches.

use crate::format::{safe, spelled_out};
use askama::Template;
use gavel_model::{MarkedFile, counted};
use std::ops::Range;

/// Lines further than this from a highlighted passage are left out.
const CONTEXT: usize = 6;
/// The limit is in bytes, for all of one student's files.
const MAX_LENGTH: usize = 24 << 10;

#[derive(Template)]
#[template(path = "html/templates/class/listing.html")]
pub struct CodeListing<'a> {
    files: Vec<(&'a str, Vec<Row>)>,
}

#[derive(Debug, PartialEq)]
enum Row {
    /// Its number, and its stretches, each with whether it is marked.
    Line(usize, Vec<(bool, String)>),
    /// So many lines are left out.
    Gap(usize),
}

impl<'a> CodeListing<'a> {
    pub fn of(files: &'a [MarkedFile]) -> CodeListing<'a> {
        let mut room = MAX_LENGTH;
        let marked = files.iter().filter(|file| !file.marks.is_empty());
        let files = marked.map(|file| (&*file.name, rows(file, &mut room)));
        CodeListing {
            files: files.collect(),
        }
    }
}

fn rows(file: &MarkedFile, room: &mut usize) -> Vec<Row> {
    let mut start = 0;
    let lines = file.text.trim_end().split('\n').map(|line| {
        let range = start..start + line.trim_end().len();
        start += line.len() + 1;
        range
    });
    // Code from a document comes after a blank line for each of the document's.
    let lines: Vec<_> = lines.zip(1..).skip_while(|it| it.0.is_empty()).collect();
    let mut rows = Vec::new();
    for (at, (line, number)) in lines.iter().enumerate() {
        let near = &lines[at.saturating_sub(CONTEXT)..lines.len().min(at + CONTEXT + 1)];
        let near = near[0].0.start..near[near.len() - 1].0.end;
        if !marks_in(file, &near).is_empty() && line.len() < *room {
            *room -= line.len() + 1;
            rows.push(Row::Line(*number, stretches(file, line)));
        } else if let Some(Row::Gap(count)) = rows.last_mut() {
            *count += 1;
        } else {
            rows.push(Row::Gap(1));
        }
    }
    rows
}

fn marks_in<'f>(file: &'f MarkedFile, range: &Range<usize>) -> &'f [Range<usize>] {
    let later = &file.marks[file.marks.partition_point(|mark| mark.end <= range.start)..];
    &later[..later.partition_point(|mark| mark.start < range.end)]
}

fn stretches(file: &MarkedFile, line: &Range<usize>) -> Vec<(bool, String)> {
    let marks = marks_in(file, line).iter();
    let cuts = marks.flat_map(|mark| [mark.start.max(line.start), mark.end.min(line.end)]);
    let cuts = Vec::from_iter([line.start].into_iter().chain(cuts).chain([line.end]));
    let stretch = |(at, ends): (usize, &[usize])| {
        let text = file.text.get(ends[0]..ends[1])?.replace('\t', "    ");
        (!text.is_empty()).then(|| (at % 2 == 1, spelled_out(&text)))
    };
    cuts.windows(2).enumerate().filter_map(stretch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_split_at_line_ends_and_distant_lines_are_left_out() {
        let file = MarkedFile {
            name: String::new(),
            text: format!("\n\né = (a,\r\n\tb) # c\n{}", "x\n".repeat(CONTEXT + 3)),
            marks: vec![2..4, 7..15],
        };
        let rows = rows(&file, &mut { MAX_LENGTH });
        let parts =
            |parts: &[(bool, &str)]| Vec::from_iter(parts.iter().map(|it| (it.0, it.1.into())));
        let first = parts(&[(true, "é"), (false, " = "), (true, "(a,")]);
        assert_eq!(rows[0], Row::Line(3, first));
        assert_eq!(
            rows[1],
            Row::Line(4, parts(&[(true, "    b)"), (false, " # c")]))
        );
        assert_eq!(rows[2 + CONTEXT..], [Row::Gap(3)]);
    }
}
