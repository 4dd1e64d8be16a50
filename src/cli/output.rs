//! Standard output. A reader that has gone away is no error; a full disk is.

use super::CliError;
use gavel_report::{json::FORMAT, terminal};
use serde::Serialize;
use std::io::{self, BufWriter, Write};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn text(self, text: &str) -> Result<(), CliError> {
        written(anstream::stdout().write_all(text.as_bytes()))
    }

    pub fn value(self, value: &impl Serialize) -> Result<(), CliError> {
        let json = serde_json::to_string_pretty(value).map_err(CliError::failed)?;
        let mut out = BufWriter::new(io::stdout().lock());
        written(write_json(&mut out, &json).and_then(|()| out.flush()))
    }

    pub fn error(self, message: &str) {
        terminal::error(message);
        if self.json {
            let _ = self.value(&serde_json::json!({ "format": FORMAT, "error": message }));
        }
    }
}

/// JSON lets DEL and the C1 controls stand raw, and a terminal would obey them.
fn write_json(out: &mut impl Write, json: &str) -> io::Result<()> {
    let mut done = 0;
    for (at, control) in json
        .char_indices()
        .filter(|(_, letter)| ('\x7f'..='\u{9f}').contains(letter))
    {
        write!(out, "{}\\u{:04x}", &json[done..at], control as u32)?;
        done = at + control.len_utf8();
    }
    writeln!(out, "{}", &json[done..])
}

fn written(outcome: io::Result<()>) -> Result<(), CliError> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(CliError::failed(format!(
            "the output could not be written: {error}"
        ))),
        _ => Ok(()),
    }
}
