//! Judging on other machines, through NATS JetStream.
//!
//! The broker holds nothing that the server cannot make again. The `coordinator` in the server keeps
//! only as many jobs there as the workers have slots, so the dispatch still decides the order. A
//! `worker` acknowledges a job once the server has its result on the disk. Whenever the broker was
//! away or has lost something, the server takes all jobs back and sets the queue up anew.

mod access;
mod broker;
mod coordinator;
mod envelope;
mod protocol;
mod worker;

pub use access::{BrokerAccess, Tls};
pub use coordinator::{Queue, hand_out};
pub use worker::{RemoteWorker, WorkerConfig};

/// An error here is only ever logged or shown, and then the work is tried again.
type Result<T> = std::result::Result<T, async_nats::Error>;

/// Unlike any other, and fit for the name of a stream, an object or a key.
fn unique_name() -> Result<String> {
    Ok(format!(
        "{:016x}",
        getrandom::u64().map_err(|why| why.to_string())?
    ))
}
