//! The pictures that a statement shows.

use super::files::ProblemPath;
use pulldown_cmark::{Event, Options, Parser, Tag};
use std::{
    collections::BTreeSet,
    path::{Component, Path},
};

const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "svg", "gif", "webp"];

pub fn is_image(name: &str) -> bool {
    let kind = name.rsplit_once('.').map_or("", |(_, kind)| kind);
    EXTENSIONS.iter().any(|it| kind.eq_ignore_ascii_case(it))
}

/// The pictures that a statement shows, as paths within `folder`. Only image files count, so that
/// no link gives away a case.
pub fn named_in(statement: &str, folder: &ProblemPath) -> BTreeSet<String> {
    let mut addresses = Vec::new();
    for event in Parser::new_ext(statement, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => addresses.push(dest_url.into_string()),
            Event::Html(html) | Event::InlineHtml(html) => {
                let values = html.split("src=").skip(1);
                let quoted = values.filter_map(|rest| rest.split(['"', '\'']).nth(1));
                addresses.extend(quoted.map(String::from));
            }
            _ => {}
        }
    }
    let is_within = |path: &str| {
        let mut parts = Path::new(path).components();
        parts.all(|part| matches!(part, Component::Normal(_)))
    };
    let paths = addresses.iter();
    paths
        .map(|address| address.trim_start_matches("./").replace("%20", " "))
        .filter(|path| is_image(path) && is_within(path) && folder.join(path).is_file())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::folder_with;

    #[test]
    fn only_images_that_are_shown_and_lie_within_count() {
        let names = [
            "p/a b.png",
            "p/i/c.SVG",
            "p/unused.png",
            "p/1.in",
            "out.png",
        ];
        let folder = folder_with(&names.map(|name| (name, "")));
        let statement = "![](./a%20b.png) <img src='i/c.SVG'> `![](unused.png)` ![](1.in) \
            ![](../out.png) ![](gone.png)";
        let found = named_in(statement, &ProblemPath::Disk(folder.path().join("p")));
        assert_eq!(Vec::from_iter(found), ["a b.png", "i/c.SVG"]);
    }
}
