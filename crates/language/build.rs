//! Hashes what decides how a program is built.

fn main() -> std::io::Result<()> {
    gavel_build_id::emit(&["../model/src", "../sandbox/src", "src"])
}
