//! How an answer is compared with the expected one.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Compare {
    pub mode: Mode,
    /// The tolerance is absolute or relative, for numbers.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Tokens,
    Lines,
    Exact,
    Unordered(Depth),
    /// As a package's default output validator does.
    Kattis(KattisFlags),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KattisFlags {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Outer,
    All,
}
