//! Solutions as people save them, in every language.

mod echo;
mod encodings;
mod language_file;
mod libraries;
mod programs_only;
mod refusals;
mod structures;
mod table;

pub use table::add_up;

/// One test for each file in `tables/`.
macro_rules! tables {
    ($($(#[$attribute:meta])* $name:ident),+) => {$(
        #[test]
        $(#[$attribute])*
        fn $name() {
            table::check(stringify!($name));
        }
    )+};
}

tables!(
    #[ignore = "takes long"]
    attempts,
    documents,
    environment,
    false_blame,
    folders,
    habits,
    implicit_names,
    messages,
    #[ignore = "takes long"]
    missing_files,
    nodes,
    older_c_signatures,
    places,
    programs,
    repairs,
    state,
    test_code,
    time_outs,
    wrong_answers,
    wrong_signatures
);
