mod archive;
mod authoring;
mod baseline;
mod cache;
mod cli;
mod grading;
mod handout;
mod judge;
mod junk;
mod language;
mod model;
mod problem;
mod report;
mod sandbox;
mod server;
mod stress;
mod submission;
mod verify;

use std::process::ExitCode;

fn main() -> ExitCode {
    match std::env::args_os().nth(1) {
        Some(first) if first == sandbox::INIT_ARGUMENT => sandbox::run_init(),
        _ => cli::run(),
    }
}
