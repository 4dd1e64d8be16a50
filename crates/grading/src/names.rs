//! Compares people's names as rosters, file names and the LMSs spell them.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The words of a name, in lower case and without accents.
pub fn words(name: &str) -> Vec<String> {
    let letters = name.nfkd().filter(|letter| !is_combining_mark(*letter));
    let plain: String = letters.flat_map(char::to_lowercase).collect();
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// Whether it is what the LMSs call everyone under blind marking. A group's name may come first.
pub fn is_anonymous(name: &str) -> bool {
    let last = name.rsplit('-').next().unwrap_or(name);
    ["anon", "participant", "teilnehmerin"].contains(&&*squashed(last))
}

/// A name as Canvas writes it into a file's name.
pub fn squashed(name: &str) -> String {
    words(name).concat()
}

/// Squashed, with each of its words first in turn, since nothing says which is the surname.
pub fn spellings(name: &str) -> Vec<String> {
    let words = words(name);
    let from = |first| [&words[first..], &words[..first]].concat().concat();
    (0..words.len()).map(from).collect()
}

/// Whether one has every word of the other: a middle name may be missing. Either may be squashed.
pub fn could_be_one(one: &str, other: &str) -> bool {
    let is_within = |short: &[String], long: &[String]| match (short, long) {
        ([_, _, ..], [squashed]) => {
            short.iter().all(|word| squashed.contains(word))
                && short.iter().any(|word| squashed.starts_with(word))
        }
        _ => is_made_of(&short.concat(), long),
    };
    let (first, second) = (words(one), words(other));
    one == other || is_within(&first, &second) || is_within(&second, &first)
}

/// Whether a label resembles a name enough to ask the teacher, and no more: "smithbob" and
/// "rsmith_hw3" may be Robert Smith.
pub fn hints_at(label: &str, name: &str) -> bool {
    const MIN_TELLING_LENGTH: usize = 3;
    let (parts, own) = (words(label), words(name));
    let is_in = |word: &String, part: &String| {
        part == word
            || word.len() >= MIN_TELLING_LENGTH && (part.starts_with(word) || part.ends_with(word))
    };
    let mut no_initials = own.iter().filter(|word| word.len() > 1);
    could_be_one(label, name) || no_initials.any(|word| parts.iter().any(|it| is_in(word, it)))
}

fn is_made_of(text: &str, words: &[String]) -> bool {
    let mut is_reached = vec![false; text.len() + 1];
    for (at, _) in text.char_indices() {
        if at == 0 || is_reached[at] {
            for word in words.iter().filter(|word| text[at..].starts_with(*word)) {
                is_reached[at + word.len()] = true;
            }
        }
    }
    is_reached[text.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_another_by_its_words_and_not_by_its_letters() {
        for (one, other, are_one) in [
            ("quillada", "Ada Marie Quill", true),
            ("quilladamarie", "Ada Quill", true),
            ("Owls-Zoë Vane", "Vane, Zoe", true),
            ("王小明", "小明 王", true),
            ("Ann Lee", "Joanna Leeds", false),
            ("Li Na", "carolina", false),
            ("A", "Ada Quill", false),
            ("?", "Ada Quill", false),
        ] {
            let both_ways = [could_be_one(one, other), could_be_one(other, one)];
            assert_eq!(both_ways, [are_one; 2], "{one} {other}");
        }
    }
}
