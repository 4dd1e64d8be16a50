//! Precompiled headers. Each is made only once it has been wanted often enough to pay.

use super::{BuildError, Builder, RuntimeSupport, compile::Compiler};
use crate::cache::CachedFolder;
use gavel_model::Key;
use std::{fs, iter, path::Path};

pub const HEADER: &str = "gavel_precompiled.hpp";

#[derive(Clone, Copy)]
pub enum Headers<'a> {
    Prelude,
    /// The standard headers with which a program starts.
    Standard(&'a [String]),
}

impl Headers<'_> {
    fn text(self, runtime_support: &RuntimeSupport) -> String {
        let include = |name: &String| format!("#include <{name}>\n");
        match self {
            Headers::Prelude => runtime_support
                .language
                .prelude_header
                .iter()
                .map(include)
                .collect(),
            Headers::Standard(names) => names.iter().map(include).collect(),
        }
    }

    /// Making one costs about as much as three builds save. The prelude is sure to be used again.
    fn uses_needed(self) -> u32 {
        match self {
            Headers::Prelude => 2,
            Headers::Standard(_) => 3,
        }
    }
}

impl Builder {
    pub(super) fn prelude_has_any(
        &self,
        runtime_support: &RuntimeSupport,
        functions: &[String],
    ) -> Result<bool, BuildError> {
        let is_own = |name: &str| functions.iter().any(|own| own == name);
        Ok(!functions.is_empty() && self.prelude_names(runtime_support)?.lines().any(is_own))
    }

    /// One on each line. They are listed at first need, since most programs never ask.
    pub(super) fn prelude_names(
        &self,
        runtime_support: &RuntimeSupport,
    ) -> Result<String, BuildError> {
        let command = &runtime_support.language.prelude_names;
        if command.is_empty() {
            return Ok(String::new());
        }
        let placeholders = runtime_support.placeholders();
        let key = Key::of("prelude names").setting(&placeholders.fill(command));
        let folder = self.cache.folder(key.finish(), || {
            let compiler = Compiler::new(&self.workspace, runtime_support, iter::empty())?;
            compiler.set_up([command].into_iter(), placeholders)
        })?;
        Ok(fs::read_to_string(folder.path().join("names"))?)
    }

    /// `None` if it does not pay yet, is being made elsewhere, or cannot be made.
    pub(super) fn precompiled(
        &self,
        runtime_support: &RuntimeSupport,
        headers: Headers,
        is_wanted_now: bool,
    ) -> Option<CachedFolder> {
        let (commands, text) = (
            &runtime_support.language.precompile,
            headers.text(runtime_support),
        );
        if commands.is_empty() || text.is_empty() {
            return None;
        }
        // A precompiled header holds the paths of its parts.
        let mut placeholders = runtime_support.placeholders();
        let key = Key::of("precompiled").bytes(placeholders.fill_text("{kit}"));
        let key = key.setting(commands).bytes(&text).finish();
        let pays = || {
            let count_key = Key::of("uses").key(key).finish();
            let uses = self.cache.load(count_key).unwrap_or(0u32).saturating_add(1);
            self.cache.store(count_key, &uses);
            // One that could not be made is tried ever more rarely.
            let past_due = uses.checked_sub(headers.uses_needed());
            is_wanted_now || past_due.is_some_and(|it| it == 0 || it.is_power_of_two())
        };
        let make = || -> Result<_, BuildError> {
            let file = (Path::new(HEADER), text.as_bytes());
            let compiler = Compiler::new(&self.workspace, runtime_support, [file].into_iter())?;
            placeholders.set("main", HEADER);
            compiler.set_up(commands.iter(), placeholders)
        };
        self.cache.folder_if(key, pays, make)
    }
}
