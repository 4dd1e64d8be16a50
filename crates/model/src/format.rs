//! Phrases that messages share.

/// Nobody reads a longer quotation, and nobody mistypes a longer name.
const MAX_QUOTE_LENGTH: usize = 60;

/// The text in backticks, cut short, and with control characters spelled out.
pub fn quoted(text: &str) -> String {
    let mut letters = text.chars();
    let mut quote = String::from("`");
    for letter in letters.by_ref().take(MAX_QUOTE_LENGTH) {
        if letter.is_control() {
            quote.extend(letter.escape_debug());
        } else {
            quote.push(letter);
        }
    }
    quote
        + if letters.next().is_some() {
            "...`"
        } else {
            "`"
        }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, words: &[&'a str]) -> Option<&'a str> {
    if typed.len() > MAX_QUOTE_LENGTH {
        return None;
    }
    let typed = typed.to_lowercase();
    let most_slips = if typed.len() > 1 {
        (typed.len() / 3).max(1)
    } else {
        0
    };
    let distance_if_close = |&word: &&'a str| {
        let lower = word.to_lowercase();
        let distance = strsim::damerau_levenshtein(&typed, &lower);
        let shares_start = typed.len().min(lower.len()) >= 3
            && (lower.starts_with(&typed) || typed.starts_with(&lower));
        (distance <= most_slips || shares_start).then_some((distance, word))
    };
    let (_, word) = words.iter().filter_map(distance_if_close).min()?;
    Some(word)
}

/// "Did you mean" where one of `words` is close, or else all of them.
pub fn advice(typed: &str, words: &[&str]) -> String {
    match closest(typed, words) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("the choices are: {}", words.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_close_words() {
        let words = ["expected", "expected_file", "input", "name"];
        assert_eq!(closest("expect", &words), Some("expected"));
        assert_eq!(closest("Inptu", &words), Some("input"));
        assert_eq!(closest("expected-file", &words), Some("expected_file"));
        assert_eq!(closest("colour", &words), None);
    }

    #[test]
    fn quotes_are_short_and_printable() {
        assert_eq!(quoted("é\u{1b}\n"), "`é\\u{1b}\\n`");
        assert!(quoted(&"x".repeat(1000)).ends_with("x...`"));
    }
}
