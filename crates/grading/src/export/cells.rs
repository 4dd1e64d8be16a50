//! Writes CSV in which text stays text, for a spreadsheet and for a terminal.

use gavel_model::visible;

/// No cell of it is a formula, and the only control character in a cell is a line break.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    write_csv(rows.into_iter().map(|row| inert_row(&row)))
}

/// Writes the cells as they are.
pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("memory takes any write");
    }
    let bytes = writer.into_inner().expect("memory takes any write");
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn inert_row(row: &[String]) -> Vec<String> {
    let inert = |text: &String| match printable(text) {
        text if is_formula(&text) => format!("'{text}"),
        text => text,
    };
    row.iter().map(inert).collect()
}

/// Whether a spreadsheet would try to compute it.
pub fn is_formula(text: &str) -> bool {
    let is_number = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || it == '.');
    text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.strip_prefix('-').is_some_and(is_number)
}

/// Spells out what would steer a terminal, reverse the text after it, or break a workbook's XML.
/// Line breaks stay, and so do the joiners and marks that names need.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.replace("\r\n", "\n").chars() {
        match letter {
            '\n' => shown.push(letter),
            '\u{202d}' | '\u{202e}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(letter.escape_unicode());
            }
            _ if letter.is_control() => shown += &visible(letter.to_string().as_bytes()),
            _ => shown.push(letter),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text_and_a_number_stays_a_number() {
        let row = ["=1+1", " @x", "-2+3", "+1", "\n=x", "-2.5", "-", "a=b"];
        let csv = to_csv([row.map(String::from).into()]);
        assert_eq!(csv, "'=1+1,' @x,'-2+3,'+1,\"'\n=x\",-2.5,-,a=b\n");
    }

    #[test]
    fn control_characters_are_spelled_out_and_names_are_not() {
        let row = ["\x1b[2J\x07", "\t=1\r", "\u{9b}\u{202e}", "می\u{200c}رود é"];
        assert_eq!(
            to_csv([row.map(String::from).into()]),
            "\\x1b[2J\\x07,\\t=1\\r,\\u{9b}\\u{202e},می\u{200c}رود é\n"
        );
    }
}
