use super::*;
use std::io::{Cursor, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const LIMITS: ArchiveLimits = ArchiveLimits {
    entries: 12,
    depth: 3,
    file: Bytes(10),
    total: Bytes(20),
};

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, text) in files {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => {
                zip.start_file(name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn read_all(zip: Vec<u8>) -> Vec<Result<Vec<u8>, EntryError>> {
    let mut archive = Archive::open(Cursor::new(zip), LIMITS).unwrap();
    let entries = archive.entries();
    entries.iter().map(|entry| archive.read(entry)).collect()
}

#[test]
fn a_bad_entry_is_refused_alone() {
    let table = [
        ("a\\b.py", "0123456789", Ok(b"0123456789".to_vec())),
        ("a/../../x", "", Err(EntryError::Escapes)),
        ("..\\x", "", Err(EntryError::Escapes)),
        ("/x", "", Err(EntryError::Escapes)),
        ("C:\\x", "", Err(EntryError::Escapes)),
        ("a/b/c/d", "", Err(EntryError::TooDeep(3))),
        ("link", "-> a/b.py", Err(EntryError::Link)),
        ("large", "01234567890", Err(EntryError::TooLarge(Bytes(10)))),
        ("fits", "012345678", Ok(b"012345678".to_vec())),
        ("past", "01", Err(EntryError::PastTotal(Bytes(20)))),
        ("last", "0", Ok(b"0".to_vec())),
    ];
    let files = table.each_ref().map(|(name, text, _)| (*name, *text));
    assert_eq!(read_all(zipped(&files)), table.map(|(.., read)| read));
}

#[test]
fn changed_contents_are_noticed() {
    let mut zip = zipped(&[("a", "needle"), ("b", "fine")]);
    let at = zip.windows(6).position(|bytes| bytes == b"needle").unwrap();
    zip[at] = b'N';
    let read = read_all(zip);
    assert!(matches!(read[..], [Err(EntryError::Damaged(_)), Ok(_)]));
}

#[test]
fn too_many_entries_refuse_the_whole() {
    let limits = ArchiveLimits {
        entries: 1,
        ..LIMITS
    };
    let opened = Archive::open(Cursor::new(zipped(&[("a", ""), ("b", "")])), limits);
    assert!(matches!(opened, Err(ArchiveError::TooManyEntries(1))));
}
