use super::{CliError, ExitStatus, Output, setup, start::shell_word};
use clap::{Args, ValueEnum};
use gavel_engine::handout::{self, Handout, HandoutFolder, HandoutOptions, Programs};
use gavel_model::counted;
use gavel_report::{
    json::FORMAT,
    progress::Progress,
    terminal::{self},
};
use std::{ffi::OsString, path::PathBuf};

#[derive(Args)]
pub struct Arguments {
    /// A folder, or a name or number such as 174 (see `gavel list`)
    problem: OsString,
    /// The folder to write: a new or empty one, or an earlier handout
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Whether students get the problem's checker or interactor, if it has one
    #[arg(long, value_name = "CHOICE")]
    checker: Option<CheckerChoice>,
    #[command(flatten)]
    judge_options: setup::JudgeOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckerChoice {
    /// Students can judge their solutions, and can read its source
    Include,
    /// Students get the statement, starters and examples, but cannot judge
    Omit,
}

pub fn run(arguments: Arguments, output: Output) -> Result<ExitStatus, CliError> {
    let package = gavel_problem::find(&arguments.problem).map_err(CliError::refused)?;
    let mut problem = package.load().map_err(CliError::refused)?;
    for warning in &problem.warnings {
        terminal::warn(warning);
    }
    let needed = handout::needed_programs(&problem);
    let programs = match (arguments.checker, needed) {
        (None, Some(needed)) => return Err(undecided(&problem.name, &needed)),
        (Some(CheckerChoice::Include), _) => Programs::Include,
        (Some(CheckerChoice::Omit) | None, _) => Programs::Omit,
    };
    let in_full = |cause| CliError::refused(format!("{cause:#}"));
    let folder = HandoutFolder(&arguments.out);
    folder.replaceable().map_err(in_full)?;

    let secrets = Vec::from_iter(problem.folder.clone());
    let context = arguments
        .judge_options
        .context(setup::languages()?, true, secrets)?;
    setup::make_ready(&context.judge, &mut problem)?;
    let order = HandoutOptions {
        package: &package,
        problem: &problem,
        languages: context.judge.languages(),
        programs,
    };
    let progress = Progress::start();
    let handout = handout::make(&context.judge, &order, &|event| progress.hear(event))?;
    drop(progress);
    folder.fill(&handout.files).map_err(in_full)?;

    if output.json {
        let files = handout.files.iter().map(|file| file.path.to_string_lossy());
        output.value(&serde_json::json!({
            "format": FORMAT,
            "folder": arguments.out.to_string_lossy(),
            "cases": handout.cases,
            "hidden_cases": handout.hidden_cases,
            "files": Vec::from_iter(files),
            "notes": handout.notes,
        }))?;
    } else {
        output.text(&as_text(&handout, &shell_word(arguments.out.as_os_str())))?;
    }
    Ok(ExitStatus::AsExpected)
}

fn undecided(problem: &str, needed: &str) -> CliError {
    let why = format!(
        "{problem} cannot be judged without its {needed}, whose source may give the solution \
         away. Read it, then choose:"
    );
    CliError::refused(format!(
        "{}\n  --checker include  students can judge their solutions, and can read it\n  \
         --checker omit     they get the statement, starters and examples only",
        textwrap::fill(&why, 72)
    ))
}

fn as_text(handout: &Handout, folder: &str) -> String {
    let hidden = match handout.hidden_cases {
        0 => "The problem has no hidden case.".to_owned(),
        count => format!("Left out: {}.", counted(count, "hidden case")),
    };
    let cases = counted(handout.cases, "visible case");
    let mut lines = terminal::wrap(&format!("Wrote {folder}, from {cases}. {hidden}"), 0);
    for note in &handout.notes {
        lines.extend(terminal::wrap(&format!("note: {note}"), 2));
    }
    lines.push("Its README.md tells students how to use it.\n".to_owned());
    lines.join("\n")
}
