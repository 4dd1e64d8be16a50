//! The default output validator of Kattis packages.

use super::number::decimal;
use gavel_model::KattisFlags;

/// Unlike gavel's own tolerance, this one binds integers too, and has no slack.
pub fn tokens_match(expected: &[u8], actual: &[u8], flags: KattisFlags) -> bool {
    let has_tolerance = flags.absolute.or(flags.relative).is_some();
    match has_tolerance.then(|| decimal(expected)).flatten() {
        Some(wanted) => decimal(actual).is_some_and(|given| {
            let allowed = [flags.absolute, flags.relative.map(|it| it * wanted.abs())];
            let mut allowed = allowed.into_iter().flatten();
            allowed.any(|error| (given - wanted).abs() <= error)
        }),
        None if flags.case_sensitive => expected == actual,
        None => expected.eq_ignore_ascii_case(actual),
    }
}
