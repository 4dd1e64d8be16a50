use gavel_model::junk;
use std::path::Path;
use walkdir::WalkDir;

/// Offers `start` and all beneath it, by name. What `takes` says yes to is not entered, and neither
/// are links. Returns a complaint for each folder that could not be read.
pub fn walk(start: &Path, depth: usize, mut takes: impl FnMut(&Path) -> bool) -> Vec<String> {
    let mut complaints = Vec::new();
    if !start.exists() {
        return complaints;
    }
    let mut entries = WalkDir::new(start)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                complaints.push(error.to_string());
                continue;
            }
        };
        let name = entry.file_name().to_string_lossy();
        let is_folder = entry.file_type().is_dir();
        let is_junk =
            junk::is_backup(&name) || junk::is_junk(entry.path(), is_folder, Path::exists);
        let is_done = entry.depth() > 0 && is_junk || takes(entry.path());
        if is_done && is_folder {
            entries.skip_current_dir();
        }
    }
    complaints
}
