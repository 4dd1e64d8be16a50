//! Solutions by groups or by cases. What is too wide for the screen continues below.

use super::style::{FAINT, STRONG, WIDTH, fit, paint, style_of, widest, wrap};
use crate::{
    format::safe,
    matrix::{self, group_cell},
};
use gavel_model::{GroupScore, Report, SubmissionResult, Verdict};

const WIDEST_NAME: usize = 40;
/// Names are cut down to this, if that lets all groups stand side by side.
const NARROWEST_NAME: usize = 24;
const WIDEST_GROUP: usize = 16;
const COLUMN_LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

pub fn by_groups(report: &Report) -> Vec<String> {
    let rows = matrix::rows(report);
    let Some(first) = rows.first() else {
        return Vec::new();
    };
    let column = |(place, group): (usize, &GroupScore)| {
        let cells = rows.iter().map(|row| group_cell(row, &row.groups[place]));
        let cells: Vec<_> = cells.collect();
        let texts = cells.iter().map(|(_, text)| text);
        let width = widest(texts.chain([&group.name])).min(WIDEST_GROUP);
        let cells = cells
            .iter()
            .map(|(verdict, text)| cell(*verdict, &fit(text, width)));
        let header = paint(FAINT, &fit(&group.name, width));
        (width + 2, Vec::from_iter([header].into_iter().chain(cells)))
    };
    let columns: Vec<_> = first.groups.iter().enumerate().map(column).collect();
    let room = WIDTH.saturating_sub(columns.iter().map(|(width, _)| width).sum());
    let name_width = widest(rows.iter().map(|row| &row.id)).min(match room {
        NARROWEST_NAME.. => room,
        _ => WIDEST_NAME,
    });

    let mut lines = title(report, "groups");
    let mut columns = columns.into_iter().peekable();
    while columns.peek().is_some() {
        let names = [""].into_iter().chain(rows.iter().map(|row| &*row.id));
        let mut band: Vec<_> = names.map(|name| fit(name, name_width)).collect();
        let mut used = name_width;
        while let Some((width, cells)) = columns.next_if(|(width, _)| used + width <= WIDTH) {
            used += width;
            for (line, cell) in band.iter_mut().zip(cells) {
                *line += &format!("  {cell}");
            }
        }
        lines.extend(band.into_iter().chain([String::new()]));
    }
    let legend = "A number counts the cases that failed.";
    lines.extend(footnotes(report, legend));
    lines
}

/// A line for each case, since there are more of them and their names matter most.
pub fn by_cases(report: &Report) -> Vec<String> {
    let rows = matrix::rows(report);
    let Some(first) = rows.first() else {
        return Vec::new();
    };
    let (passing, failing): (Vec<&SubmissionResult>, Vec<_>) = rows
        .iter()
        .partition(|row| row.verdict == Verdict::Accepted);
    // Columns without a failure would push the telling ones into a second table.
    let is_crowded = rows.len() > COLUMN_LETTERS.len() / 2 && !failing.is_empty();
    let columns = if is_crowded { &failing } else { &rows };

    let mut lines = title(report, "cases");
    for band in columns.chunks(COLUMN_LETTERS.len()) {
        let letters = COLUMN_LETTERS[..band.len()].chars();
        let width = widest(first.cases.iter().map(|case| &case.id)).min(WIDTH - 2 * band.len());
        for (letter, column) in letters.clone().zip(band) {
            let name = fit(&column.id, WIDTH - 5);
            lines.push(format!("  {letter}  {}", name.trim_end()));
        }
        let header: String = letters.flat_map(|letter| [' ', letter]).collect();
        for group in &first.groups {
            lines.push(paint(FAINT, &format!("{:width$}{header}", "")));
            for place in group.cases.clone() {
                let marks = band.iter().map(|column| column.cases[place].verdict);
                let marks =
                    marks.map(|verdict| format!(" {}", cell(verdict, matrix::mark(verdict))));
                lines.push(fit(&first.cases[place].id, width) + &marks.collect::<String>());
            }
        }
        lines.push(String::new());
    }
    lines.extend(footnotes(report, &matrix::legend(columns)));
    if is_crowded {
        lines.extend(naming("Passed every case", passing.into_iter()));
    }
    lines
}

fn title(report: &Report, by: &str) -> Vec<String> {
    let title = wrap(&format!("{}: solutions by {by}", safe(&report.problem)), 0);
    let title = title.iter().map(|line| paint(STRONG, line));
    [String::new()].into_iter().chain(title).collect()
}

/// Passes are faint, so that failures stand out.
fn cell(verdict: Verdict, text: &str) -> String {
    match verdict {
        Verdict::Accepted => paint(FAINT, text),
        _ => paint(style_of(verdict), text),
    }
}

fn footnotes(report: &Report, legend: &str) -> Vec<String> {
    let legend = wrap(legend, 0);
    let mut lines: Vec<_> = legend.iter().map(|line| paint(FAINT, line)).collect();
    for result in &report.submissions {
        if let Some(case) = matrix::only_catch(result) {
            lines.extend(wrap(
                &safe(&format!("Only {} catches {}.", case.id, result.id)),
                0,
            ));
        }
    }
    let results = report.submissions.iter();
    lines.extend(naming(
        "Not run",
        results.filter(|result| !matrix::has_run(result)),
    ));
    lines
}

fn naming<'a>(what: &str, results: impl Iterator<Item = &'a SubmissionResult>) -> Vec<String> {
    let names: Vec<_> = results.map(|result| safe(&result.id)).collect();
    match names.is_empty() {
        true => Vec::new(),
        false => wrap(&format!("{what}: {}.", names.join(", ")), 0),
    }
}
