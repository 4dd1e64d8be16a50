//! How the grades are spread.

use super::percent;
use crate::format::points;
use askama::Template;
use gavel_model::counted;

/// Each bar covers a tenth of the maximum. Full scores have a bar of their own after them.
const BINS: usize = 10;

#[derive(Template)]
#[template(path = "html/templates/class/histogram.html")]
pub struct Histogram {
    grades: Vec<f64>,
    max: f64,
}

struct Bar {
    label: String,
    range: String,
    count: usize,
    /// The bar's height, in percent of the tallest.
    height: f64,
}

impl Histogram {
    pub fn of(grades: Vec<f64>, max: f64) -> Histogram {
        Histogram { grades, max }
    }

    fn bars(&self) -> Vec<Bar> {
        let edge = |bin: usize| self.max * bin as f64 / BINS as f64;
        let mut counts = [0; BINS + 1];
        for grade in &self.grades {
            // A grade on an edge must not slip beneath it by a rounding error.
            let bin = (0..=BINS).rfind(|bin| *grade >= edge(*bin) - 1e-9);
            counts[bin.unwrap_or(0)] += 1;
        }
        let tallest = counts.iter().copied().max().unwrap_or(0);
        let bar = |(bin, count)| {
            let (from, to) = (points(edge(bin)), points(edge(bin + 1)));
            let (label, range) = match bin {
                BINS => ("full".to_owned(), "full marks".to_owned()),
                _ => (format!("{from}+"), format!("{from} to under {to}")),
            };
            Bar {
                label,
                range,
                count,
                height: percent(count, tallest),
            }
        };
        counts.into_iter().enumerate().map(bar).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_belong_to_the_bar_above_and_outliers_to_the_ends() {
        let histogram = Histogram::of(vec![3.5, -1.0, 0.3, 0.9, 2.99, 3.0], 3.0);
        let counts = Vec::from_iter(histogram.bars().iter().map(|bar| bar.count));
        assert_eq!(counts, [1, 1, 0, 1, 0, 0, 0, 0, 0, 1, 2]);
    }
}
