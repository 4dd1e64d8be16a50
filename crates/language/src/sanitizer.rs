//! Reads the report of a sanitizer, or of the standard library's own checks, in a `--debug` build.

/// How `languages.toml` has the sanitizers start each line of a stack trace.
const FRAME: &str = "  at ";
const MAX_FRAMES: usize = 8;

/// A part of a report's first line, and what it means.
const MEANINGS: &[(&[&str], &str)] = &[
    (
        &["!this->empty()", "!empty()"],
        "an element of an empty container was used",
    ),
    (
        &[
            "buffer-overflow",
            "buffer-underflow",
            "out of bounds",
            "insufficient space",
            "size()' failed",
            "__n < ",
            "out_of_range",
        ],
        "an index is out of range",
    ),
    (
        &["use-after-", "double-free"],
        "memory was used after its release",
    ),
    (&["stack-overflow"], "the recursion is too deep"),
    (&["integer overflow"], "a number is too large for its type"),
    (&["by zero"], "a division by zero"),
    (&["null pointer"], "a null pointer was used"),
    (&["SEGV"], "it used memory that is not its own"),
];

pub struct SanitizerReport<'a> {
    /// What the solution itself printed before.
    printed: &'a str,
    complaint: String,
    /// Each a `file:line` of the author's, innermost first.
    places: Vec<&'a str>,
}

impl<'a> SanitizerReport<'a> {
    /// `is_authors` tells the solution's files from those of libraries and drivers.
    pub fn find(stderr: &'a str, is_authors: impl Fn(&str) -> bool) -> Option<SanitizerReport<'a>> {
        let mut start = 0;
        let complaint = stderr.split_inclusive('\n').find_map(|line| {
            complaint_in(line.trim_end(), &stderr[start..]).or_else(|| {
                start += line.len();
                None
            })
        })?;
        let (printed, report) = stderr.split_at(start);
        // Later traces say where the memory came from.
        let frames = report.lines().skip_while(|line| !line.starts_with(FRAME));
        let frames = frames.map_while(|line| line.strip_prefix(FRAME));
        let mut places: Vec<_> = frames.map(|frame| frame.trim_start_matches("./")).collect();
        places.retain(|place| {
            place
                .rsplit_once(':')
                .is_some_and(|(file, _)| is_authors(file))
        });
        places.dedup();
        places.truncate(MAX_FRAMES);
        Some(SanitizerReport {
            printed,
            complaint,
            places,
        })
    }

    pub fn is_out_of_memory(&self) -> bool {
        let signs = [
            "out of memory",
            "out-of-memory",
            "allocation size",
            "bad_alloc",
        ];
        signs.iter().any(|sign| self.complaint.contains(sign))
    }

    pub fn reason(&self) -> String {
        let SanitizerReport { complaint, .. } = self;
        let fits = |signs: &[&str]| signs.iter().any(|sign| complaint.contains(sign));
        let place = self.places.first().map(|place| format!("{place}: "));
        place.unwrap_or_default()
            + &match MEANINGS.iter().find(|(signs, _)| fits(signs)) {
                Some((_, meaning)) => format!("{meaning} ({complaint})"),
                None => complaint.clone(),
            }
    }

    /// Standard error, with only the author's part of the stack in place of the report.
    pub fn condensed(&self) -> String {
        let is_banner = |line: &&str| line.starts_with("=====") || line.ends_with("DEADLYSIGNAL");
        let printed = self.printed.lines().filter(|line| !is_banner(line));
        let frames = self.places.iter().map(|place| format!("{FRAME}{place}"));
        let lines = printed.map(String::from).chain([self.complaint.clone()]);
        lines.chain(frames).collect::<Vec<_>>().join("\n")
    }
}

/// `rest` is this line and all after it.
fn complaint_in(line: &str, rest: &str) -> Option<String> {
    if let Some((_, what)) = line.split_once("ERROR: AddressSanitizer: ") {
        let addresses = [" on address", " on unknown address", " on 0x", " (pc "];
        let end = addresses.iter().filter_map(|mark| what.find(mark)).min();
        return Some(what[..end.unwrap_or(what.len())].to_owned());
    }
    if let Some((_, what)) = line.split_once(": runtime error: ") {
        return Some(what.to_owned());
    }
    if line.starts_with("terminate called") {
        return super::Exception::find(rest).map(|exception| exception.text().to_owned());
    }
    let at = line
        .find("Assertion ")
        .filter(|_| line.ends_with("failed."))?;
    Some(line[at..].trim_end_matches('.').to_owned())
}
