//! A language's toolchain with its support files: drivers, precompiled headers and the like.

use super::{BuildError, compile::Compiler};
use crate::frontends::SUPPORT;
use crate::{
    Language, Toolchain,
    cache::{Cache, CachedFolder},
    template::Placeholders,
};
use gavel_model::Key;
use gavel_sandbox::{Command, Workspace};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub struct RuntimeSupport {
    pub language: Arc<Language>,
    pub toolchain: Arc<Toolchain>,
    /// `None` while it is being prepared.
    folder: Option<CachedFolder>,
    /// Whether the cache lacked it.
    pub is_new: bool,
}

impl RuntimeSupport {
    pub fn get(
        language: Arc<Language>,
        toolchain: Arc<Toolchain>,
        workspace: &Workspace,
        cache: &Cache,
    ) -> Result<RuntimeSupport, BuildError> {
        let mut runtime_support = RuntimeSupport {
            language,
            toolchain,
            folder: None,
            is_new: false,
        };
        let Language {
            support,
            prepare,
            flags,
            env,
            ..
        } = &*runtime_support.language;
        if support.is_empty() {
            return Ok(runtime_support);
        }
        let mut key = Key::of("kit")
            .key(runtime_support.toolchain.identity)
            .setting(&(prepare, flags, env));
        let mut files = Vec::new();
        for name in support {
            let unknown = || BuildError::Judge(format!("there is no support file named {name}"));
            let file = SUPPORT.iter().find_map(|folder| folder.get_file(name));
            let bytes = file.ok_or_else(unknown)?.contents();
            key = key.bytes(name).bytes(bytes);
            files.push((Path::new(name), bytes));
        }
        let mut is_new = false;
        let folder = cache.folder(key.finish(), || {
            is_new = true;
            let compiler = Compiler::new(workspace, &runtime_support, files.into_iter())?;
            compiler.set_up(prepare.iter(), runtime_support.placeholders())
        })?;
        (runtime_support.folder, runtime_support.is_new) = (Some(folder), is_new);
        Ok(runtime_support)
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        let own = self.folder.iter().map(|folder| folder.path().to_owned());
        self.toolchain.readable.iter().cloned().chain(own).collect()
    }

    pub fn placeholders(&self) -> Placeholders {
        let mut placeholders = self.toolchain.placeholders();
        if let Some(folder) = &self.folder {
            placeholders.set("kit", folder.path().display());
        }
        let flags = placeholders.fill(&self.language.flags);
        placeholders.set_words("flags", flags);
        placeholders
    }

    pub fn command(&self, template: &[String], placeholders: &Placeholders, stack: u64) -> Command {
        let mut command = bare_command(placeholders.fill(template), Some(&self.toolchain), stack);
        let filled =
            |(name, value): (&String, &String)| (name.into(), placeholders.fill_text(value).into());
        command.env.extend(self.language.env.iter().map(filled));
        command
    }
}

/// Nothing of the judge's own environment gets in.
pub fn bare_command(argv: Vec<String>, toolchain: Option<&Toolchain>, stack: u64) -> Command {
    Command {
        argv: argv.into_iter().map(Into::into).collect(),
        env: vec![
            ("PATH".into(), Toolchain::search_path(toolchain).into()),
            ("LANG".into(), "C.UTF-8".into()),
        ],
        stack,
    }
}
