//! A connection that comes back by itself, and the names of what gavel keeps in the broker.

use super::{BrokerAccess, Result};
use async_nats::{
    Client, Event,
    jetstream::{
        self,
        object_store::{Object, ObjectMetadata},
    },
};
use std::{io::Write, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    sync::watch,
    time::timeout,
};

/// Before trying again what has failed.
pub const PAUSE: Duration = Duration::from_millis(250);
/// The longest wait for an answer, or for the next piece of an object.
pub const TIMEOUT: Duration = Duration::from_secs(10);
/// The one consumer of each stream of jobs.
pub const CONSUMER: &str = "workers";
const MAX_CHUNK_SIZE: usize = 128 << 10;

#[derive(Clone, Copy)]
pub enum Bucket {
    /// This bucket holds the `WorkerInfo` of each living worker.
    Workers,
    /// Objects, by content hash.
    Problems,
    /// Objects: what is too large for a message.
    Blobs,
}

#[derive(Clone)]
pub struct Broker {
    pub client: Client,
    pub jetstream: jetstream::Context,
    name: String,
    /// Why it is not connected.
    page_error: watch::Receiver<Option<String>>,
}

impl Broker {
    /// It returns at once, whether or not the broker is there.
    pub async fn connect(access: &BrokerAccess) -> Result<Broker> {
        let (job_update, page_error) =
            watch::channel(Some(format!("{access} has not answered yet")));
        let (job_update, shown) = (Arc::new(job_update), access.to_string());
        let hear = move |event| {
            let is_down = job_update.borrow().is_some();
            match event {
                Event::Connected => drop(job_update.send_replace(None)),
                Event::Disconnected => {
                    job_update.send_replace(Some(format!("the connection to {shown} was lost")));
                }
                Event::ClientError(why) if is_down => {
                    job_update.send_replace(Some(format!("cannot connect to {shown} ({why})")));
                }
                Event::ServerError(why) => tracing::warn!(%why, "the broker complains"),
                _ => {}
            }
            async {}
        };
        let options = access.options()?.event_callback(hear);
        let options =
            options.reconnect_delay_callback(|attempts| PAUSE * (attempts.clamp(1, 5) as u32 - 1));
        let options = options.retry_on_initial_connect();
        let client = options.connect(&access.address).await?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(TIMEOUT);
        Ok(Broker {
            client,
            jetstream,
            name: access.name.clone(),
            page_error,
        })
    }

    /// Fails as soon as the connection does, and without one is not begun. Otherwise the library
    /// would keep its requests, and send them long after their time.
    pub async fn attempt<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut page_error = self.page_error.clone();
        if let Some(why) = page_error.borrow_and_update().clone() {
            return Err(why.into());
        }
        tokio::select! {
            outcome = work => outcome,
            _ = page_error.changed() => {
                let why = page_error.borrow().clone();
                Err(why.as_deref().unwrap_or("the connection was broken").into())
            }
        }
    }

    /// The start of the names of all our streams and buckets. A queue's name has no underscore.
    pub fn prefix(&self) -> String {
        format!("gavel_{}_", self.name)
    }

    pub fn bucket(&self, bucket: Bucket) -> String {
        self.prefix()
            + match bucket {
                Bucket::Workers => "workers",
                Bucket::Problems => "problems",
                Bucket::Blobs => "parcels",
            }
    }

    pub fn jobs_subject(&self, pool: &str) -> String {
        format!("gavel.{}.jobs.{pool}", self.name)
    }

    pub fn reports_subject(&self) -> String {
        format!("gavel.{}.reports", self.name)
    }

    pub async fn objects(&self, bucket: Bucket) -> Result<jetstream::object_store::ObjectStore> {
        Ok(self.jetstream.get_object_store(self.bucket(bucket)).await?)
    }

    /// Empties a bucket of objects, and of the pieces that a failed upload has left.
    pub async fn empty(&self, bucket: Bucket) -> Result<()> {
        let stream = format!("OBJ_{}", self.bucket(bucket));
        self.jetstream.get_stream(stream).await?.purge().await?;
        Ok(())
    }

    /// What surely fits into a message, beside its headers.
    pub fn room(&self) -> usize {
        self.client.max_payload() / 2
    }

    pub async fn upload(
        &self,
        bucket: Bucket,
        name: &str,
        mut contents: impl AsyncRead + Unpin,
    ) -> Result<()> {
        let metadata = ObjectMetadata {
            chunk_size: Some(MAX_CHUNK_SIZE.min(self.room())),
            ..name.into()
        };
        let objects = self.objects(bucket).await?;
        objects.put(metadata, &mut contents).await?;
        Ok(())
    }
}

/// The library checks its digest, but would wait for ever for a piece that is missing.
pub async fn download(object: &mut Object, into: &mut impl Write) -> Result<()> {
    let mut piece = vec![0; MAX_CHUNK_SIZE];
    loop {
        let read = timeout(TIMEOUT, object.read(&mut piece)).await;
        match read.map_err(|_| "the broker stopped sending it")?? {
            0 => return Ok(()),
            size => into.write_all(&piece[..size])?,
        }
    }
}
