//! Lays converted text out as Markdown.

/// Marks in converted text, which a table or a list then splits it by.
pub const CELL: char = '\u{1}';
pub const ROW: char = '\u{2}';
pub const ITEM: char = '\u{3}';

pub fn unmarked(text: &str) -> String {
    let text = text.replace([CELL, ITEM], " ");
    text.replace(ROW, "\n\n")
}

pub fn one_line(text: &str) -> String {
    Vec::from_iter(unmarked(text).split_whitespace()).join(" ")
}

pub fn displayed(formula: &str) -> String {
    format!("\n\n$${}$$\n\n", one_line(formula))
}

pub fn code(text: &str) -> String {
    match text.contains('`') {
        true => format!("`` {text} ``"),
        false => format!("`{text}`"),
    }
}

pub fn list(text: &str, bullet: &str) -> String {
    let indent = format!("\n{}", " ".repeat(bullet.len()));
    let item = |item: &str| format!("{bullet}{}\n", unmarked(item).trim().replace('\n', &indent));
    text.split(ITEM).skip(1).map(item).collect()
}

pub fn table(text: &str) -> String {
    let rows = text.split(ROW).filter(|row| !row.trim().is_empty());
    let mut rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(CELL).map(one_line))));
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.insert(rows.len().min(1), vec!["---".to_owned(); columns]);
    rows[0].resize(columns, String::new());
    rows.iter()
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect()
}
