//! What has changed since a baseline.

use super::style::{BAD, GOOD, STRONG, paint, wrap};
use crate::{changes, format::safe};
use gavel_model::Report;

const LABEL: usize = 11;

pub fn render(reports: &[&Report]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut style = GOOD;
    for report in reports {
        let sentences = changes::sentences(report);
        if !sentences.is_empty() {
            lines.push(String::new());
            let title = wrap(&format!("Changes in {}", safe(&report.problem)), 0);
            lines.extend(title.iter().map(|line| paint(STRONG, line)));
        }
        for sentence in sentences {
            let mut label = format!("  {:<1$}", sentence.label, LABEL - 2);
            if sentence.is_regression {
                (label, style) = (paint(BAD, &label), BAD);
            }
            let mut text = wrap(&safe(&sentence.text), LABEL);
            text[0].replace_range(..LABEL, &label);
            lines.extend(text);
        }
    }
    lines.extend([String::new(), paint(style, &changes::summary(reports))]);
    lines
}
