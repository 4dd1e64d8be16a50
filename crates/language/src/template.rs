//! Fills the placeholders in a language's commands.

use std::collections::BTreeMap;

/// A placeholder that is a whole word may stand for any number of words. Within a longer word it
/// is their text. `{name?}` may be unknown, and then stands for nothing.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<String, Vec<String>>);

impl Placeholders {
    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.set_words(name, vec![value.to_string()])
    }

    pub fn set_words(&mut self, name: &str, words: Vec<String>) -> &mut Self {
        self.0.insert(name.to_owned(), words);
        self
    }

    pub fn fill(&self, template: &[String]) -> Vec<String> {
        let fill_word = |word: &String| {
            let name = word
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'));
            match name.and_then(|name| self.words(name)) {
                Some(words) => words.to_vec(),
                None => vec![self.fill_text(word)],
            }
        };
        template.iter().flat_map(fill_word).collect()
    }

    /// Braces around anything that is not a known name stay, as a shell command needs them.
    pub fn fill_text(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece.split_once('}');
            match known.and_then(|(name, rest)| Some((self.words(name)?, rest))) {
                Some((words, rest)) => filled.extend([words.join(" ").as_str(), rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }

    fn words(&self, name: &str) -> Option<&[String]> {
        match name.strip_suffix('?') {
            Some(name) => Some(self.0.get(name).map_or(&[], Vec::as_slice)),
            None => self.0.get(name).map(Vec::as_slice),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_read_as_a_template() {
        let mut values = Placeholders::default();
        values.set("main", "{tool} a.c").set("tool", "gcc");
        values.set_words("flags", vec!["-O2".into(), "-w".into()]);
        let template = ["{tool}", "{flags}", "{linker?}", "./{main}", "${HOME}"].map(String::from);
        let wanted = ["gcc", "-O2", "-w", "./{tool} a.c", "${HOME}"];
        assert_eq!(values.fill(&template), wanted);
    }
}
