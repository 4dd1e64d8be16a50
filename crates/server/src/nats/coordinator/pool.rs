//! The work queue of all workers that have the same languages. With one queue to a worker, each of
//! its slots waits for exactly one job.

use super::Coordinator;
use crate::{
    lock,
    nats::{Result, broker::CONSUMER, protocol::WorkerInfo, unique_name},
};
use async_nats::jetstream::{
    consumer::{AckPolicy, pull},
    stream::{self, RetentionPolicy, StorageType, Stream},
};

/// The most slots of all its workers together.
const MAX_SLOTS: i64 = 65_536;

pub struct Pool {
    pub name: String,
    pub languages: Vec<String>,
    stream: Stream,
}

impl Pool {
    pub async fn open(coordinator: &Coordinator, worker_info: &WorkerInfo) -> Result<Pool> {
        let broker = &coordinator.broker;
        let stream = stream::Config {
            // Never one of before, in which a late acknowledgement would hit another job.
            name: format!("{}jobs_{}", broker.prefix(), unique_name()?),
            subjects: vec![broker.jobs_subject(&worker_info.pool)],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            ..Default::default()
        };
        let stream = broker.jetstream.create_stream(stream).await?;
        let consumer = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_policy: AckPolicy::Explicit,
            ack_wait: coordinator.ack_wait,
            max_waiting: MAX_SLOTS,
            max_ack_pending: MAX_SLOTS,
            ..Default::default()
        };
        stream.create_consumer(consumer).await?;
        Ok(Pool {
            name: worker_info.pool.clone(),
            languages: worker_info.toolchains.keys().cloned().collect(),
            stream,
        })
    }

    /// Once its last worker has gone, its jobs may suit another pool.
    pub async fn close(self, coordinator: &Coordinator) -> Result<()> {
        for out in coordinator.remove_where(|out| out.pool == self.name) {
            coordinator.try_again(out, None);
        }
        let name = &self.stream.cached_info().config.name;
        coordinator.broker.jetstream.delete_stream(name).await?;
        Ok(())
    }

    /// Every job that was stored and is still out must be in the stream.
    pub async fn check(&self, coordinator: &Coordinator) -> Result<()> {
        let mut stored = Vec::new();
        for (serial, out) in lock(&coordinator.out).iter() {
            stored.extend((out.is_stored && out.pool == self.name).then_some(*serial));
        }
        let found = self.stream.get_info().await?.state;
        stored.retain(|serial| lock(&coordinator.out).contains_key(serial));
        match found.consumer_count > 0 && found.messages >= stored.len() as u64 {
            true => Ok(()),
            false => Err("the broker has lost jobs".into()),
        }
    }
}
