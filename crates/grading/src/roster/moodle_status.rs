//! The column Status of Moodle's worksheet, in English and German.
//!
//! Its parts stand between dashes, as in "Submitted for grading - 31 mins late - Extension granted
//! until: Monday, 9 March 2026, 11:59 PM".

use jiff::SignedDuration;

const LATE: [&str; 4] = ["late", "spät", "später", "verspätet"];
const DRAFT: [&str; 2] = ["draft", "entwurf"];
const EXTENSION: [&str; 3] = ["extension", "verlänger", "erweiterung"];
/// How each unit's name starts, and its seconds, from the largest.
const UNITS: [(&[&str], i64); 5] = [
    (&["year", "jahr"], 365 * 24 * 3600),
    (&["day", "tag"], 24 * 3600),
    (&["hour", "stunde", "std"], 3600),
    (&["min"], 60),
    (&["sec", "sek"], 1),
];

pub struct MoodleStatus<'a> {
    pub is_late: bool,
    pub is_draft: bool,
    pub late_by: Option<LateBy>,
    /// The date of an extension, as written.
    pub extension: Option<&'a str>,
}

/// Moodle gives only the two largest units, so the work is up to `precision` later than `at_least`.
#[derive(Clone, Debug, PartialEq)]
pub struct LateBy {
    pub at_least: SignedDuration,
    pub precision: SignedDuration,
    /// The time as written.
    pub text: String,
}

impl MoodleStatus<'_> {
    pub fn parse(text: &str) -> MoodleStatus<'_> {
        let parts = || text.split(" - ").map(str::trim);
        let late = parts().find(|part| has_word(part, &LATE));
        let is_extension = |part: &&str| {
            let part = part.to_lowercase();
            EXTENSION.iter().any(|word| part.contains(word))
        };
        let extension = parts().find(is_extension);
        MoodleStatus {
            is_late: late.is_some(),
            is_draft: has_word(text, &DRAFT),
            late_by: late.and_then(late_by),
            extension: extension.map(|it| it.split_once(':').map_or(it, |(_, date)| date.trim())),
        }
    }
}

fn has_word(text: &str, wanted: &[&str]) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| wanted.contains(&word))
}

fn late_by(text: &str) -> Option<LateBy> {
    let lower = text.to_lowercase();
    let words = Vec::from_iter(lower.split_whitespace());
    let (mut seconds, mut largest) = (0_i64, None);
    for pair in words.windows(2) {
        let Ok(count) = pair[0].parse::<u16>() else {
            continue;
        };
        let is_it = |(names, _): &(&[&str], i64)| names.iter().any(|it| pair[1].starts_with(it));
        let unit = UNITS.iter().position(is_it)?;
        seconds = seconds.checked_add(i64::from(count) * UNITS[unit].1)?;
        largest.get_or_insert(unit);
    }
    let precision = UNITS.get(largest? + 1).map_or(1, |(_, seconds)| *seconds);
    Some(LateBy {
        at_least: SignedDuration::from_secs(seconds),
        precision: SignedDuration::from_secs(precision),
        text: text.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_and_extensions_are_read_in_both_languages() {
        for (text, late, extension) in [
            ("Submitted for grading - Graded", None, None),
            (
                "Submitted for grading - 1 day late",
                Some((86400, 3600)),
                None,
            ),
            (
                "Zur Bewertung abgegeben - 2 Stunden 5 Minuten zu spät",
                Some((7500, 60)),
                None,
            ),
            (
                "Submitted for grading - 31 mins 7 secs late - Extension granted until: 9 March, 11:59 PM",
                Some((1867, 1)),
                Some("9 March, 11:59 PM"),
            ),
            (
                "Keine Abgabe -  - Verlängertes Abgabeende bis: 9. März 2026, 23:59",
                None,
                Some("9. März 2026, 23:59"),
            ),
            (
                "No submission - Assignment is overdue by: 2 days 3 hours",
                None,
                None,
            ),
        ] {
            let status = MoodleStatus::parse(text);
            let in_seconds = |it: LateBy| (it.at_least.as_secs(), it.precision.as_secs());
            assert_eq!(status.is_late, late.is_some(), "{text}");
            assert_eq!(status.late_by.map(in_seconds), late, "{text}");
            assert_eq!(status.extension, extension, "{text}");
        }
    }
}
