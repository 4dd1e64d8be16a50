//! Solutions as people save them, in every language.

mod echo;
mod encodings;
mod language_file;
mod libraries;
mod refusals;
mod table;

/// One test for each file in `tables/`.
macro_rules! tables {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            table::check(stringify!($name));
        }
    )+};
}

tables!(
    attempts,
    documents,
    false_blame,
    folders,
    implicit_names,
    messages,
    missing_files,
    nodes,
    older_c_signatures,
    places,
    programs,
    repairs,
    state,
    test_code,
    wrong_answers,
    wrong_signatures
);
