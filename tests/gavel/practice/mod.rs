//! From reading a problem to solving it, and making problems.

mod debugging;
mod explaining;
mod importing;
mod scaffolding;
mod starting;
mod watching;

use crate::support::{Outcome, Scene, cases};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

/// Reached only if a test fails.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
fn assert_holds(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}

#[track_caller]
fn succeeds(scene: &Scene, arguments: &[&str]) -> Outcome {
    let outcome = scene.run(arguments);
    assert_eq!(outcome.code, Some(0), "{arguments:?}: {outcome:#?}");
    outcome
}

#[track_caller]
fn assert_refused(scene: &Scene, arguments: &[&str], cause: &str) {
    let outcome = scene.run(arguments);
    assert_eq!(outcome.code, Some(2), "{arguments:?}: {outcome:#?}");
    assert_holds(&outcome.stderr, cause);
}

fn read(scene: &Scene, name: &str) -> String {
    std::fs::read_to_string(scene.path(name)).unwrap()
}

#[track_caller]
fn first_failure(submission: &Value) -> &Value {
    let failing = cases(submission)
        .iter()
        .find(|case| case["verdict"] != "AC");
    failing.unwrap_or_else(|| panic!("nothing failed: {submission:#}"))
}

/// A command that goes on until it is stopped, with both its streams as one.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(scene: &Scene, arguments: &[&str]) -> Running {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = scene.command(arguments);
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        let child = command.spawn().unwrap();
        Running { child, lines }
    }

    /// All that it prints up to the end of the next line with `wanted` in it.
    #[track_caller]
    pub fn until(&self, wanted: &str) -> String {
        let mut text = String::new();
        while !text.contains(wanted) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => text += &(line + "\n"),
                Err(_) => panic!("{wanted:?} never came after:\n{text}"),
            }
        }
        text
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let pid = rustix::process::Pid::from_child(&self.child);
        let _ = rustix::process::kill_process(pid, rustix::process::Signal::TERM);
        let _ = self.child.wait();
    }
}
