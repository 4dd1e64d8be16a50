//! Keeps a worker's `WorkerInfo` in the broker, and finds the work queue that the server makes for
//! it.

use crate::nats::{
    Result,
    broker::{Broker, Bucket, CONSUMER, PAUSE},
    protocol::{BEATS, VERSION, WorkerInfo},
};
use async_nats::jetstream::{consumer::PullConsumer, kv};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep, timeout},
};

/// The interval is short, so that a server which has started again soon has its workers back.
const MAX_BEAT: Duration = Duration::from_secs(2);

pub struct Presence {
    pub id: String,
    pub worker_info: WorkerInfo,
    pub is_leaving: Arc<AtomicBool>,
    /// `None` while there is no work queue for it.
    pub jobs: watch::Sender<Option<PullConsumer>>,
    broker: Broker,
}

impl Presence {
    pub fn new(
        id: String,
        worker_info: WorkerInfo,
        is_leaving: Arc<AtomicBool>,
        broker: Broker,
    ) -> Presence {
        Presence {
            id,
            worker_info,
            is_leaving,
            jobs: watch::Sender::new(None),
            broker,
        }
    }

    pub fn is_leaving(&self) -> bool {
        self.is_leaving.load(Ordering::Relaxed)
    }

    pub async fn keep_up(self: Arc<Self>) {
        let (mut logged, mut failures) = (None, 0);
        loop {
            let was_leaving = self.is_leaving();
            let outcome = self.broker.attempt(self.renew()).await;
            let (beat, page_error) = match outcome {
                Ok(beat) => (beat, None),
                Err(why) => (PAUSE * (failures / 8 + 1).min(4), Some(why.to_string())),
            };
            failures = page_error
                .as_ref()
                .map_or(0, |_| failures.saturating_add(1));
            if page_error.is_some() {
                self.jobs.send_if_modified(|jobs| jobs.take().is_some());
            }
            // The first few are usual while it connects and joins.
            if !(1..4).contains(&failures) && logged.as_ref() != Some(&page_error) {
                match &page_error {
                    None => tracing::info!("joined the queue"),
                    Some(why) => tracing::warn!(why, "waiting for the queue"),
                }
                logged = Some(page_error);
            }
            let due = Instant::now() + beat;
            while Instant::now() < due && self.is_leaving() == was_leaving {
                sleep(PAUSE / 5).await;
            }
        }
    }

    async fn roll(&self) -> Result<kv::Store> {
        let bucket = self.broker.bucket(Bucket::Workers);
        let roll = self.broker.jetstream.get_key_value(bucket).await;
        Ok(roll.map_err(|_| "no server has set it up; see gavel serve --queue")?)
    }

    /// Says how soon it is due again.
    async fn renew(&self) -> Result<Duration> {
        let worker_info = WorkerInfo {
            is_leaving: self.is_leaving(),
            ..self.worker_info.clone()
        };
        let (jetstream, roll) = (&self.broker.jetstream, self.roll().await?);
        // With another version too, so that the teacher sees why it is idle.
        roll.put(&self.id, serde_json::to_vec(&worker_info)?.into())
            .await?;
        let config = &roll.stream.cached_info().config;
        let theirs = config.description.as_deref().unwrap_or_default();
        if theirs != VERSION {
            return Err(format!(
                "the server runs gavel {theirs:.40}, and this is {VERSION}; install the same on both"
            )
            .into());
        }
        let stream = jetstream.stream_by_subject(self.broker.jobs_subject(&worker_info.pool));
        let stream = (stream.await).map_err(|_| "the server has not answered; is it running?")?;
        let is_current = |jobs: &PullConsumer| jobs.cached_info().stream_name == stream;
        if !self.jobs.borrow().as_ref().is_some_and(is_current) {
            let jobs = jetstream
                .get_consumer_from_stream(CONSUMER, &stream)
                .await?;
            self.jobs.send_replace(Some(jobs));
        }
        Ok(MAX_BEAT.min(config.max_age / BEATS))
    }

    /// The broker has the last acknowledgements too when it has taken this. If it cannot, the
    /// worker's entry expires.
    pub async fn withdraw(&self) {
        let withdraw = async { Ok(self.roll().await?.delete(&self.id).await?) };
        let _ = timeout(MAX_BEAT, self.broker.attempt(withdraw)).await;
    }
}
