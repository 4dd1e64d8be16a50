use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Bytes(count << 20)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = bytesize::ByteSize(self.0).display().iec().to_string();
        f.write_str(&text.replace(".0 ", " "))
    }
}

/// What one case may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time of all threads and processes.
    pub time: Duration,
    pub memory: Bytes,
    pub output: Bytes,
}

impl Limits {
    /// A process counts what it mapped before it became the solution, which could pass a lower limit.
    pub const MIN_MEMORY: Bytes = Bytes::mib(16);

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            time: Duration::from_secs(1),
            memory: Bytes::mib(256),
            output: Bytes::mib(8),
        }
    }
}

/// Shows the limits as a problem's statement gives them.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, Limits { memory, output, .. }) = (self.time.as_secs_f64(), self);
        write!(
            f,
            "{seconds} s of CPU time, {memory} of memory, {output} of output"
        )
    }
}
