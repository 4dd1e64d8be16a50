//! Draws a fault under the text that has it.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use std::ops::Range;

/// Letters shown of a long line, and how many of them come before the fault.
const WIDTH: usize = 66;
const LEAD: usize = 30;
const CUT: &str = "...";

pub struct Line<'a> {
    pub path: &'a str,
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// `span` counts bytes from the start of the line, and may run past its end.
    pub fn render(&self, span: Range<usize>, message: &str) -> String {
        let start = boundary_before(self.text, span.start);
        let end = boundary_before(self.text, span.end).max(start);
        let origin = Origin::path(self.path)
            .line(self.number)
            .char_column(self.text[..start].chars().count() + 1);
        let (shown, marked) = cut_around(self.text, start..end);
        let snippet = Snippet::source(shown)
            .line_start(self.number)
            .annotation(AnnotationKind::Primary.span(marked));
        let title = Level::ERROR.no_name().primary_title(message);
        let drawing = Renderer::plain().render(&[title.element(origin).element(snippet)]);
        // A snippet with a path would count its column in the cut line. One without gets an
        // empty heading instead.
        let lines = drawing.lines().filter(|line| line.trim() != ":::");
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn boundary_before(text: &str, offset: usize) -> usize {
    let mut offsets = (0..=offset.min(text.len())).rev();
    offsets.find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// The part of the line to show, and where `span` lies in that.
fn cut_around(line: &str, span: Range<usize>) -> (String, Range<usize>) {
    let is_short = line.chars().nth(WIDTH).is_none();
    let from = match line[..span.start].char_indices().nth_back(LEAD) {
        Some((offset, _)) if !is_short && offset > CUT.len() => offset,
        _ => 0,
    };
    let past_width = line[from..].char_indices().nth(WIDTH);
    let to = past_width.map_or(line.len(), |(offset, _)| from + offset);
    let before = if from > 0 { CUT } else { "" };
    let after = if to < line.len() { CUT } else { "" };
    let moved = |offset: usize| offset.min(to) - from + before.len();
    let shown = format!("{before}{}{after}", &line[from..to]);
    (shown, moved(span.start)..moved(span.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_fault_and_keeps_its_column() {
        let text = format!("{}BAD{}", "é".repeat(5000), "x".repeat(5000));
        let line = Line {
            path: "a.toml",
            number: 7,
            text: &text,
        };
        let message = line.render(10_000..10_003, "wrong");
        assert!(message.contains("a.toml:7:5001"), "{message}");
        assert!(message.contains("éBADx") && message.contains(" ^^^"));
        assert!(message.len() < 300);
    }
}
