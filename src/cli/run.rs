use super::{
    Exit, Output, Stop,
    hunting::{self, Target},
    setup,
};
use crate::{
    hunt,
    model::{Bytes, Input, Problem, Verdict},
    report::{hunt_json, progress::Progress, terminal},
};
use clap::Args;
use std::{
    ffi::OsString,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};

const LARGEST_INPUT: Bytes = Bytes::mib(256);

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// In LeetCode's notation: '[[0,-1]]' or 'nums = [1,2], k = 3' [default: standard input]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<OsString>,
    /// Read the input from a file
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    input_file: Option<PathBuf>,
    #[command(flatten)]
    machine: setup::Machine,
}

pub fn run(arguments: Arguments, output: Output) -> Result<Exit, Stop> {
    let (_, mut problem) = hunting::load(&arguments.target.problem)?;
    let input = input(&arguments, &problem)?;
    let progress = Progress::without_bar();
    progress.say("building");
    let built = arguments.target.build(&mut problem, &arguments.machine)?;
    let judge = &built.bench.judge;
    let mut ran = hunt::run_one(judge, &problem, built.reference, &built.solution, &input)?;
    drop(progress);
    let is_compared = ran.unanswered.is_none();
    if is_compared {
        hunting::explain(judge, &problem, &mut ran.tried);
    }
    let (subject, tried) = (&built.subject, &ran.tried);
    match output.json {
        true => output.value(&hunt_json::of_run(subject, tried, is_compared))?,
        false => output.text(&terminal::hunt::of_run(subject, tried, is_compared))?,
    }
    let exit = match tried.verdict {
        Verdict::Accepted => Exit::AsExpected,
        _ => Exit::Unexpected,
    };
    // Having no reference is no fault, but one that cannot answer is.
    match ran.unanswered.filter(|_| problem.reference.is_some()) {
        Some(setback) => {
            let stop = Stop::from(setback);
            terminal::error(&stop.message);
            Ok(stop.exit)
        }
        None => Ok(exit),
    }
}

fn input(arguments: &Arguments, problem: &Problem) -> Result<Input, Stop> {
    let parse = |bytes| {
        let unusable = |why| Stop::refused(format!("the input cannot be used: {why}"));
        hunt::read_input(problem, bytes).map_err(unusable)
    };
    let from_file = |path: &Path| parse(read(File::open(path), &path.display().to_string())?);
    let text = match (&arguments.input, &arguments.input_file) {
        (Some(text), _) if text != "-" => text,
        (_, Some(path)) if path != "-" => return from_file(path),
        _ => {
            if io::stdin().is_terminal() {
                terminal::tell("Type the input, and end it with Ctrl-D on a line of its own.");
            }
            return parse(read(Ok(io::stdin()), "standard input")?);
        }
    };
    // A program that reads lines may not see one that has no end.
    let line = text.as_encoded_bytes();
    let ending: &[u8] = if line.is_empty() || line.ends_with(b"\n") {
        b""
    } else {
        b"\n"
    };
    let typed = parse([line, ending].concat());
    let path = Path::new(text);
    if path.is_file() && (typed.is_err() || problem.signature.is_none()) {
        terminal::tell(&format!(
            "Reading the input from the file {}.",
            path.display()
        ));
        return from_file(path);
    }
    typed
}

fn read(source: io::Result<impl Read>, name: &str) -> Result<Vec<u8>, Stop> {
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(LARGEST_INPUT.0 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| Stop::refused(format!("cannot read {name}: {error}")))? as u64 {
        size if size > LARGEST_INPUT.0 => {
            Err(Stop::refused(format!("{name} is over {LARGEST_INPUT}")))
        }
        _ => Ok(bytes),
    }
}
