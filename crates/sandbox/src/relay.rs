//! Carries one program's output to another's input, and keeps a transcript.

use super::streams::shared_pipe;
use rustix::{
    event::{PollFd, PollFlags},
    fs::{OFlags, fcntl_setfl},
};
use std::{
    collections::VecDeque,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    os::fd::OwnedFd,
};

/// With this much undelivered, the writer has to wait, as it would at a full pipe.
const MAX_PENDING: usize = 1 << 20;
/// Kept of the start, and again of the end, of a long transcript.
const KEPT: usize = 8 << 10;

/// The writer never meets a broken pipe: what nobody reads any more is dropped.
pub struct Relay {
    mark: u8,
    /// `None` once it has ended.
    source: Option<PipeReader>,
    /// `None` once we have closed it.
    sink: Option<PipeWriter>,
    pending: VecDeque<u8>,
    buffer: Box<[u8]>,
    total: u64,
}

impl Relay {
    /// Also gives the end for the one program to write to, and the end for the other to read.
    pub fn new(mark: u8) -> io::Result<(Relay, OwnedFd, OwnedFd)> {
        let ((source, their_output), (their_input, sink)) = (shared_pipe()?, shared_pipe()?);
        fcntl_setfl(&source, OFlags::NONBLOCK)?;
        fcntl_setfl(&sink, OFlags::NONBLOCK)?;
        let relay = Relay {
            mark,
            source: Some(source),
            sink: Some(sink),
            pending: VecDeque::new(),
            buffer: vec![0; 64 << 10].into(),
            total: 0,
        };
        Ok((relay, their_output.into(), their_input.into()))
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn source_has_ended(&self) -> bool {
        self.source.is_none()
    }

    /// Whether all that there will ever be has been delivered.
    pub fn is_spent(&self) -> bool {
        self.source_has_ended() && self.pending.is_empty()
    }

    pub fn is_open(&self) -> bool {
        self.sink.is_some()
    }

    /// Only now does the reader see the end of its input.
    pub fn close(&mut self) {
        self.sink = None;
    }

    pub fn watched(&self) -> Vec<PollFd<'_>> {
        let source = self.source.iter().filter(|_| self.has_room());
        let sink = self.sink.iter().filter(|_| !self.pending.is_empty());
        let source = source.map(|pipe| PollFd::new(pipe, PollFlags::IN));
        source
            .chain(sink.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
            .collect()
    }

    fn has_room(&self) -> bool {
        self.pending.len() < MAX_PENDING
    }

    /// Moves what can be moved without waiting. Where the writer `has_ended`, its pipe counts as
    /// ended too once it is empty, whoever else may hold it open.
    pub fn pass(&mut self, transcript: &mut Transcript, has_ended: bool) -> io::Result<()> {
        while self.has_room()
            && let Some(source) = &mut self.source
        {
            match source.read(&mut self.buffer) {
                Ok(0) => self.source = None,
                Ok(count) => {
                    self.total += count as u64;
                    transcript.add(self.mark, &self.buffer[..count]);
                    self.pending.extend(&self.buffer[..count]);
                }
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                Err(_) => drop(self.source.take_if(|_| has_ended)),
            }
            if !has_ended {
                break;
            }
        }
        while let (Some(sink), false) = (&mut self.sink, self.pending.is_empty()) {
            match sink.write(self.pending.as_slices().0) {
                Ok(count) => drop(self.pending.drain(..count)),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.pending.clear(),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// What was said, with each line after its speaker's mark.
#[derive(Default)]
pub struct Transcript {
    text: Vec<u8>,
    /// Whose line is unfinished.
    speaker: Option<u8>,
    pub is_finished: bool,
}

impl Transcript {
    fn add(&mut self, mark: u8, said: &[u8]) {
        if self.is_finished {
            return;
        }
        let said = match self.text.len() < KEPT {
            true => said,
            false => &said[said.len().saturating_sub(KEPT)..],
        };
        for line in said.split_inclusive(|byte| *byte == b'\n') {
            if self.speaker != Some(mark) {
                self.text.extend(self.speaker.map(|_| b'\n'));
                self.text.extend([mark, b' ']);
            }
            self.text.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        if self.text.len() > 4 * KEPT {
            self.text.drain(KEPT..self.text.len() - KEPT);
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_has_its_speaker_however_it_arrived() {
        let mut transcript = Transcript::default();
        for (mark, said) in [(b'<', "1\n2"), (b'<', "3\n"), (b'>', "? 4"), (b'<', "no\n")] {
            transcript.add(mark, said.as_bytes());
        }
        assert_eq!(transcript.into_bytes(), b"< 1\n< 23\n> ? 4\n< no\n");
    }
}
