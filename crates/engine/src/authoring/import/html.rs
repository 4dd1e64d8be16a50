//! The little HTML that LeetCode's statements use, as plain text or as Markdown.

enum Piece<'a> {
    Text(String),
    /// Its name, with `/` in front if it closes, and all that stands between its brackets.
    Tag(String, &'a str),
}

fn pieces(html: &str) -> Vec<Piece<'_>> {
    let text = |raw: &str| {
        let text = html_escape::decode_html_entities(raw);
        Piece::Text(text.replace('\u{a0}', " ").replace(['\r', '\u{200b}'], ""))
    };
    let mut parts = html.split('<');
    let mut pieces = Vec::from_iter(parts.next().map(text));
    for part in parts {
        let starts_tag =
            part.starts_with(|first: char| first.is_ascii_alphabetic() || "/!".contains(first));
        match part.split_once('>').filter(|_| starts_tag) {
            Some((tag, after)) => {
                let name = tag
                    .split_whitespace()
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('/');
                pieces.extend([Piece::Tag(name.to_lowercase(), tag), text(after)]);
            }
            None => pieces.push(text(&format!("<{part}"))),
        }
    }
    pieces
}

pub fn to_text(html: &str) -> String {
    let each = |piece| match piece {
        Piece::Text(text) => text,
        Piece::Tag(name, _) if ["br", "/p", "/pre", "/div", "/li"].contains(&&*name) => {
            "\n".to_owned()
        }
        Piece::Tag(..) => String::new(),
    };
    pieces(html).into_iter().map(each).collect()
}

pub fn to_markdown(html: &str) -> String {
    let mut page = String::new();
    let (mut in_block, mut in_code, mut in_style, mut lists) = (false, false, false, 0_usize);
    for piece in pieces(html) {
        let (name, tag) = match piece {
            Piece::Tag(name, tag) => (name, tag),
            Piece::Text(_) if in_style => continue,
            Piece::Text(text) if in_block => {
                page += if page.ends_with("```\n") {
                    text.trim_start_matches('\n')
                } else {
                    &text
                };
                continue;
            }
            Piece::Text(text) => {
                add_prose(&mut page, &text, in_code);
                continue;
            }
        };
        match &*name {
            "sup" => page.push('^'),
            "sub" => page.push('_'),
            "style" | "script" | "/style" | "/script" => in_style = !name.starts_with('/'),
            "pre" => start_line(&mut page, "\n\n```\n"),
            "/pre" => start_line(&mut page, "\n```\n\n"),
            "br" if in_block => page.push('\n'),
            _ if in_block => {}
            "code" | "/code" => page.push('`'),
            "ul" | "ol" => lists += 1,
            "li" => start_line(
                &mut page,
                &format!("\n{}- ", "  ".repeat(lists.clamp(1, 8) - 1)),
            ),
            "/ul" | "/ol" if lists > 1 => lists -= 1,
            "/ul" | "/ol" => {
                lists = 0;
                start_line(&mut page, "\n\n");
            }
            "p" | "/p" | "div" | "/div" | "br" | "/tr" if lists == 0 => {
                start_line(&mut page, "\n\n")
            }
            "img" => {
                let address = tag
                    .split_once("src=\"")
                    .and_then(|(_, rest)| rest.split('"').next());
                page.extend(
                    address
                        .filter(|it| it.starts_with("https://"))
                        .map(|it| format!("![Figure]({it})")),
                );
            }
            _ => {}
        }
        in_block = name == "pre" || in_block && name != "/pre";
        in_code = name == "code" || in_code && name != "/code";
    }
    page
}

fn start_line(page: &mut String, start: &str) {
    page.truncate(page.trim_end().len());
    page.push_str(start);
}

fn add_prose(page: &mut String, text: &str, in_code: bool) {
    for letter in text.chars() {
        match letter {
            _ if letter.is_whitespace() => {
                page.extend((!page.ends_with([' ', '\n'])).then_some(' '))
            }
            '*' | '<' | '`' | '\\' | '_' if !in_code => page.extend(['\\', letter]),
            _ => page.push(letter),
        }
    }
}
