//! The judge's ends of a process's input and outputs.

use super::{Resource, Run, Termination, channel::RunOutcome};
use rustix::fs::{Mode, OFlags};
use std::{
    fs::File,
    io::{self, PipeReader, PipeWriter, Read, Seek},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::fs::FileExt,
    },
};

/// Kept of the start, and again of the end, of a long standard error.
const STDERR_KEPT: usize = 32 << 10;

/// Standard input is a file, not a pipe, so that nobody waits for a program that never reads it.
pub struct InputFile(File);

impl InputFile {
    pub fn new(bytes: &[u8]) -> io::Result<InputFile> {
        InputFile::empty()?.filled(bytes)
    }

    pub fn empty() -> io::Result<InputFile> {
        #[cfg(target_os = "linux")]
        let file = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into();
        #[cfg(not(target_os = "linux"))]
        let file = tempfile::tempfile()?;
        Ok(InputFile(file))
    }

    /// It must be empty.
    pub fn filled(self, bytes: &[u8]) -> io::Result<InputFile> {
        self.0.write_all_at(bytes, 0)?;
        Ok(self)
    }

    /// A process that has it open shares our position, and so starts again at the top.
    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.set_len(bytes.len() as u64)?;
        self.0.write_all_at(bytes, 0)?;
        self.0.rewind()
    }
}

impl AsFd for InputFile {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// A pipe that a process of another user can open again through `/dev/fd`.
pub fn shared_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    if cfg!(target_os = "linux") {
        rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o666))?;
    }
    Ok((reader, writer))
}

/// Descriptors 1, 2 and 3 of a process.
pub struct Outputs([Stream; 3]);

struct Stream {
    /// `None` once it has ended.
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    total: u64,
}

impl Outputs {
    /// Also gives the ends for the process to write to.
    pub fn new() -> io::Result<(Outputs, [OwnedFd; 3])> {
        let open = || -> io::Result<(Stream, OwnedFd)> {
            let (reader, writer) = shared_pipe()?;
            rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
            let stream = Stream {
                pipe: Some(reader),
                kept: Vec::new(),
                total: 0,
            };
            Ok((stream, writer.into()))
        };
        let (out, err, returned) = (open()?, open()?, open()?);
        Ok((
            Outputs([out.0, err.0, returned.0]),
            [out.1, err.1, returned.1],
        ))
    }

    pub fn open_pipes(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let open = self.0.iter().filter_map(|stream| stream.pipe.as_ref());
        open.map(AsFd::as_fd)
    }

    pub fn flooded(&self, cap: u64) -> bool {
        self.0.iter().any(|stream| stream.total > cap)
    }

    /// Reads what is waiting, up to just past `cap` on each stream.
    pub fn drain(&mut self, cap: u64) -> io::Result<()> {
        let [stdout, stderr, returned] = &mut self.0;
        stdout.drain(cap)?;
        returned.drain(cap)?;
        stderr.drain(cap)?;
        if stderr.kept.len() > 4 * STDERR_KEPT {
            let end = stderr.kept.len() - STDERR_KEPT;
            stderr.kept.drain(STDERR_KEPT..end);
        }
        Ok(())
    }

    /// Takes all that was written, leaving the streams ready for another piece of work.
    pub fn finish(&mut self, outcome: &RunOutcome, cap: u64) -> io::Result<Run> {
        self.drain(cap)?;
        let termination = match outcome.termination {
            _ if self.flooded(cap) => Termination::Exceeded(Resource::Output),
            termination => termination,
        };
        let printed = self.0[0].total + self.0[1].total;
        let [stdout, stderr, returned] = self.0.each_mut().map(|stream| {
            stream.total = 0;
            std::mem::take(&mut stream.kept)
        });
        Ok(Run {
            termination,
            usage: crate::Usage {
                printed,
                ..outcome.usage
            },
            stdout,
            stderr,
            returned,
        })
    }
}

impl Stream {
    fn drain(&mut self, cap: u64) -> io::Result<()> {
        let Some(pipe) = &self.pipe else {
            return Ok(());
        };
        let before = self.kept.len();
        let room = (cap + 1).saturating_sub(self.total);
        let read = pipe.take(room).read_to_end(&mut self.kept);
        self.total += (self.kept.len() - before) as u64;
        match read {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            Ok(_) if self.total <= cap => self.pipe = None,
            _ => {}
        }
        Ok(())
    }
}
