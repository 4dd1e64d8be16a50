//! Whose a file is, by the name that an LMS or a teacher gave it.

use crate::grading::roster::Platform;
use std::path::Path;

const MOODLE_MARK: &str = "_assignsubmission_";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub platform: Option<Platform>,
    /// The LMS's id; without one, the same as `name`.
    pub id: String,
    pub name: String,
}

/// One of the files that Canvas keeps for a student.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upload {
    /// Without what Canvas adds to a name that is used again.
    pub name: String,
    /// A later upload has a higher one.
    pub id: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub owner: Owner,
    /// The start of the name, which says whose it is.
    pub prefix: String,
    /// The rest, as the student has it.
    pub path: String,
    pub marked_late: Option<bool>,
    pub upload: Option<Upload>,
}

impl Label {
    /// `name` is a path, in which folders may come before the LMS's own part.
    pub fn by_an_lms(name: &str) -> Option<Label> {
        let starts = [0]
            .into_iter()
            .chain(name.match_indices('/').map(|(at, _)| at + 1));
        starts
            .map(|at| &name[at..])
            .find_map(|rest| moodle(rest).or_else(|| canvas(rest)))
    }

    /// A folder or a file that is named after its student.
    pub fn plain(name: &str) -> Label {
        let stem = || {
            Path::new(name.trim_end_matches(".gz"))
                .file_stem()?
                .to_str()
        };
        let (owner, prefix, path) = match name.split_once('/') {
            Some((folder, path)) => (folder, folder, path),
            None => (stem().unwrap_or(name), name, name),
        };
        Label {
            owner: Owner {
                platform: None,
                id: owner.to_owned(),
                name: owner.to_owned(),
            },
            prefix: prefix.to_owned(),
            path: path.to_owned(),
            marked_late: None,
            upload: None,
        }
    }

    /// Of a plain one.
    pub fn is_in_folder(&self) -> bool {
        self.path != self.prefix
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `NAME_ID_assignsubmission_PLUGIN`, and then the path after `/`, `_` or both.
fn moodle(text: &str) -> Option<Label> {
    let (who, rest) = text
        .split_once(MOODLE_MARK)
        .filter(|(who, _)| !who.contains('/'))?;
    let (plugin, path) = rest.split_once(['/', '_'])?;
    let with_id = who.rsplit_once('_').filter(|(_, id)| is_number(id));
    let (name, id) = with_id.unwrap_or((who, who));
    let old_ending = if path.starts_with('/') { "_" } else { "" };
    Some(Label {
        owner: Owner {
            platform: Some(Platform::Moodle),
            id: id.to_owned(),
            name: name.to_owned(),
        },
        prefix: format!("{who}{MOODLE_MARK}{plugin}{old_ending}"),
        path: path.trim_start_matches('/').to_owned(),
        marked_late: None,
        upload: None,
    })
}

/// `NAME[_LATE]_USER_FILE_PATH`, or `[LATE_]anon_ID_FILE_PATH`. Typed text has no `FILE`.
fn canvas(text: &str) -> Option<Label> {
    let parts: Vec<_> = text.split('_').collect();
    let is_anonymous = |at: usize| matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
    let is_user = |at: &usize| {
        let has_file = match parts[at + 1..] {
            ["text.html" | "link.html"] => true,
            [file, _, ..] => is_number(file),
            _ => false,
        };
        has_file && (is_number(parts[*at]) || is_anonymous(*at))
    };
    let at = (1..parts.len())
        .find(is_user)
        .filter(|_| !text.contains('/'))?;
    let (name, is_late) = match parts[..at] {
        ["LATE", "anon"] => ("anon".to_owned(), true),
        [ref name @ .., "LATE" | "late"] if !name.is_empty() => (name.join("_"), true),
        ref name => (name.join("_"), false),
    };
    let id = parts[at + 1].parse().ok();
    let path = parts[at + 1 + usize::from(id.is_some())..].join("_");
    Some(Label {
        owner: Owner {
            platform: Some(Platform::Canvas),
            id: parts[at].to_owned(),
            name,
        },
        prefix: text.to_owned(),
        upload: id.map(|id| Upload {
            name: without_repeat_mark(&path),
            id,
        }),
        path,
        marked_late: Some(is_late),
    })
}

/// Canvas adds `-1`, `-2` and at last a UUID.
fn without_repeat_mark(name: &str) -> String {
    let (mut stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let is_uuid =
        |end: &str| end.starts_with('-') && end.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let at_uuid = stem
        .len()
        .checked_sub(37)
        .and_then(|at| stem.split_at_checked(at));
    if let Some((start, _)) = at_uuid.filter(|(_, end)| is_uuid(end)) {
        stem = start;
    }
    while let Some((start, count)) = stem.rsplit_once('-')
        && is_number(count)
        && count.len() <= 2
        && !start.is_empty()
    {
        stem = start;
    }
    format!("{stem}{extension}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_both_platforms_are_taken_apart() {
        for (name, wanted) in [
            (
                "quillada_LATE_1042_88117_Main-1.java",
                "quillada 1042 Main-1.java late Main.java",
            ),
            (
                "all/van_dyk_late_7_9_a_1_2_b.py",
                "van_dyk 7 a_1_2_b.py late a_1_2_b.py",
            ),
            ("late_7_9_sol-174.py", "late 7 sol-174.py sol-174.py"),
            ("LATE_anon_x9Qz_5_a.py", "anon x9Qz a.py late a.py"),
            (
                "bo_7_9_a-0b1c2d3e-0000-4000-8000-123456789abc.c",
                "bo 7 a-0b1c2d3e-0000-4000-8000-123456789abc.c a.c",
            ),
            ("bo_7_text.html", "bo 7 text.html"),
            (
                "Ada Quill_5531_assignsubmission_file/src/a_1_2_b.py",
                "Ada Quill 5531 src/a_1_2_b.py",
            ),
            ("all/Ada_5531_assignsubmission_file_/a.py", "Ada 5531 a.py"),
            ("Ada_5531_assignsubmission_file__a.py", "Ada 5531 _a.py"),
            (
                "Default group_assignsubmission_file/a.py",
                "Default group Default group a.py",
            ),
        ] {
            let label = Label::by_an_lms(name).expect(name);
            let mut parts = vec![label.owner.name, label.owner.id, label.path];
            parts.extend((label.marked_late == Some(true)).then(|| "late".to_owned()));
            parts.extend(label.upload.map(|upload| upload.name));
            assert_eq!(parts.join(" "), wanted);
        }
        assert_eq!(Label::by_an_lms("1002_hw_3.py"), None);
    }
}
