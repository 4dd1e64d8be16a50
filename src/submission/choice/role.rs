//! Says what one file among several is to a problem, for a caller that must not guess among them.

use crate::{
    junk,
    language::driver,
    model::{Saved, SavedFile},
    submission::{
        Context, Refusal, Submission, build_files,
        entry::{self, Entry},
    },
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// It defines the problem's function.
    Function,
    /// It reads the input.
    Program,
    /// A program that also names the function, and may be there only to call it.
    Caller,
    /// It defines the function, with nothing in it.
    Starter,
    /// It runs, and reads nothing that we know of.
    Script,
    /// Any other source.
    Part,
    Executable,
    /// Why it cannot be a solution.
    Other(String),
}

impl Role {
    pub fn of(file: &SavedFile, context: Context) -> Role {
        if let Some(what) = junk::by_contents(&file.bytes) {
            return Role::Other(format!("this is {what}. Hand in the source file"));
        } else if build_files::is_build_file(&file.path) {
            return Role::Other("it is a build file, which gavel does not run".to_owned());
        }
        let saved = Saved {
            name: String::new(),
            files: vec![file.clone()],
        };
        let source = match Submission::new(&saved, context) {
            Ok(Submission::Source(source)) => source,
            Ok(Submission::Executable(_)) => return Role::Executable,
            Err(Refusal::NoSolution { language, .. }) if language.is_some() => return Role::Part,
            Err(Refusal::NoSolution { message, .. } | Refusal::Unreadable(message)) => {
                return Role::Other(message);
            }
        };
        let (Some(syntax), outline) = (source.language.syntax, &source.texts[0].outline) else {
            return Role::Program;
        };
        if let Some(signature) = &source.signature {
            return match Entry::find(outline, syntax, signature) {
                Some(entry) if entry.function.is_empty => Role::Starter,
                _ => Role::Function,
            };
        }
        let function = context
            .signature
            .map(|it| driver::function_name(syntax, it));
        match (
            entry::can_run_alone(outline, syntax),
            entry::reads_input(outline),
        ) {
            (true, true) if function.is_some_and(|name| outline.mentions(&name)) => Role::Caller,
            (true, true) => Role::Program,
            (true, false) => Role::Script,
            (false, _) => Role::Part,
        }
    }
}
