use unicode_width::UnicodeWidthChar;

/// One line of a name, a note or a message. Only what could command a terminal, break the line or
/// reverse the text beside it is spelled out. Joiners, marks and wide spaces are part of spelling.
pub fn readable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        // These are the line and paragraph separators, and the bidi overrides and isolates.
        let is_harmful = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match is_harmful || letter.is_control() {
            true => spell_out(letter, &mut line),
            false => line.push(letter),
        }
    }
    line
}

/// One line of a program's code, input or output, where an unseen character may be the mistake.
/// All that a terminal would obey or hide is spelled out.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            let is_hidden = letter.is_control()
                || (letter.is_whitespace() && letter != ' ')
                || (letter.width() == Some(0) && !('\u{300}'..'\u{2000}').contains(&letter))
                || letter == '\u{61c}';
            match is_hidden {
                true => spell_out(letter, &mut text),
                false => text.push(letter),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

fn spell_out(letter: char, text: &mut String) {
    match letter {
        '\t' | '\r' | '\n' => text.extend(letter.escape_default()),
        _ if letter.is_ascii() => *text += &format!("\\x{:02x}", letter as u8),
        _ => text.extend(letter.escape_unicode()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_blanks_and_broken_bytes_are_spelled_out() {
        let text = "a\x1b[2J\t\u{9b}\u{feff}\u{a0}\u{202e} 地é\r".as_bytes();
        let wanted = r"a\x1b[2J\t\u{9b}\u{feff}\u{a0}\u{202e} 地é\r\xff";
        assert_eq!(visible(&[text, b"\xff"].concat()), wanted);
    }

    #[test]
    fn a_name_keeps_what_output_spells_out() {
        for name in [
            "علی\u{200c}رضا",
            "ශ්\u{200d}රී",
            "山田\u{3000}太郎",
            "か\u{3099}く",
            "葛\u{e0100}城",
            "Jean\u{a0}Luc\u{202f}!",
            "דן\u{200f}",
            "❤\u{fe0f}",
        ] {
            assert_eq!(readable(name), name);
            assert!(visible(name.as_bytes()).contains(r"\u{"), "{name}");
        }
    }

    #[test]
    fn a_name_cannot_command_a_terminal_or_reverse_its_neighbours() {
        let name = "a\x1b[2J\r\n\x7f\u{9b}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}";
        let wanted = r"a\x1b[2J\r\n\x7f\u{9b}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}";
        assert_eq!(readable(name), wanted);
    }
}
