//! Lists where file systems are mounted.

use anyhow::{Context, Result};
use std::{collections::BTreeSet, ffi::OsString, fs, os::unix::ffi::OsStringExt, path::PathBuf};

/// The list includes mounts that a later mount covers.
pub fn list() -> Result<BTreeSet<PathBuf>> {
    let table = fs::read("/proc/self/mountinfo").context("reading /proc/self/mountinfo")?;
    Ok(parse(&table))
}

/// The mount point is the fifth field of each line.
fn parse(table: &[u8]) -> BTreeSet<PathBuf> {
    let lines = table.split(|byte| *byte == b'\n');
    let fields = lines.filter_map(|line| line.split(|byte| *byte == b' ').nth(4));
    fields.map(unescape).collect()
}

/// The kernel writes a space, tab, line break or backslash as `\` and three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let mut pieces = field.split(|byte| *byte == b'\\');
    let mut path = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at(piece.len().min(3));
        path.push(digits.iter().fold(0, |byte, digit| byte << 3 | digit & 7));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mount_point_may_hold_any_byte() {
        let table = b"1 0 8:1 / / rw - ext4 /dev/a rw\n\
            2 1 0:9 /x /a\\040b\\0121\\134040\xff ro shared:1 - tmpfs t rw\n";
        let wanted = [&b"/"[..], b"/a b\n1\\040\xff"];
        let wanted = wanted.map(|bytes| PathBuf::from(OsString::from_vec(bytes.into())));
        assert_eq!(parse(table), BTreeSet::from(wanted));
    }
}
