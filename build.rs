fn main() {
    // `include_dir!` does not notice new files by itself.
    for folder in ["problems", "submissions"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
