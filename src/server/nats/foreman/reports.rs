//! Answers what workers report.

use super::{Foreman, Holder};
use crate::server::{
    dispatch::Answer,
    lock,
    nats::{
        Result,
        broker::Bucket,
        letter::Letter,
        protocol::{News, Reply, Report, Stub},
    },
    store::judgings::Origin,
};
use async_nats::{Message, Subscriber};
use futures_util::StreamExt;
use std::sync::Arc;
use tokio::task::spawn_blocking;

pub async fn answer_all(foreman: Arc<Foreman>, mut reports: Subscriber) -> Result<()> {
    while let Some(message) = reports.next().await {
        // Each apart, so that results share a commit and an upload holds up nothing.
        tokio::spawn(answer(foreman.clone(), message));
    }
    Err("the workers' reports ended".into())
}

async fn answer(foreman: Arc<Foreman>, message: Message) -> Result<()> {
    let reply = foreman.hear(&message.payload).await;
    let reply = reply.unwrap_or_else(|why| Reply::Failed(why.to_string()));
    if let Some(asker) = message.reply {
        let reply = serde_json::to_vec(&reply)?;
        foreman.broker.client.publish(asker, reply.into()).await?;
    }
    Ok(())
}

impl Foreman {
    async fn hear(self: &Arc<Self>, message: &[u8]) -> Result<Reply> {
        let mut letter = Letter::<Report>::read(message)?;
        let body = letter.take_body(&self.broker).await?;
        let Report {
            stub,
            worker,
            name,
            news,
        } = letter.head;
        if stub.server != self.id {
            return Ok(Reply::Unwanted);
        }
        let cause = match news {
            News::Running(progress) => {
                let mut all = lock(&self.out);
                if let Some(out) = all.get_mut(&stub.serial)
                    && self.dispatch.report(stub.ticket, &worker, &progress)
                {
                    out.begun_by = Some(Holder { id: worker, name });
                    return Ok(Reply::Noted);
                }
                return Ok(Reply::Unwanted);
            }
            News::LacksProblem => return self.upload_problem(stub.serial).await,
            News::Done { toolchain } => match serde_json::from_slice(&body) {
                Ok(answer) => {
                    let origin = Origin {
                        worker: name,
                        toolchain,
                        tries: stub.tries + 1,
                    };
                    let foreman = self.clone();
                    return spawn_blocking(move || foreman.record(&stub, origin, answer)).await?;
                }
                Err(why) => Some(format!("its result could not be read: {why}")),
            },
            News::Redelivered => None,
            News::Failed { cause } => Some(cause),
            News::Dropped => {
                self.remove(stub.serial)
                    .into_iter()
                    .for_each(|out| self.give_back(out));
                return Ok(Reply::Noted);
            }
        };
        if let Some(out) = self.remove(stub.serial) {
            let foreman = self.clone();
            spawn_blocking(move || foreman.try_again(out, cause)).await?;
        }
        Ok(Reply::Noted)
    }

    /// Also of a job that has been handed out again: the first result of a judging is its only one.
    fn record(&self, stub: &Stub, origin: Origin, answer: Answer) -> Result<Reply> {
        let finished = self.dispatch.finish(stub.ticket, origin, answer);
        self.dispatch.set_can_store(finished.is_ok());
        finished?;
        self.remove(stub.serial);
        Ok(Reply::Noted)
    }

    async fn upload_problem(&self, serial: u64) -> Result<Reply> {
        let entry = lock(&self.out)
            .get(&serial)
            .map(|out| out.handout.entry.clone());
        let Some(shipment) = entry.as_ref().and_then(|entry| entry.shipment.as_ref()) else {
            return Ok(Reply::Unwanted);
        };
        let (problem, hash) = (&shipment.label.name, &shipment.label.hash);
        let mut uploaded = self.uploaded.lock().await;
        let problems = self.broker.objects(Bucket::Problems).await?;
        if problems.get(hash).await.is_ok() {
            return Ok(Reply::Noted);
        }
        let zip = tokio::fs::File::from_std(shipment.open()?);
        let upload = self.broker.upload(Bucket::Problems, hash, zip);
        if let Err(why) = self.broker.attempt(upload).await {
            // Its pieces would leave no room for any other problem. Workers keep what they have.
            let _ = self
                .broker
                .attempt(self.broker.empty(Bucket::Problems))
                .await;
            return Err(why);
        }
        tracing::info!(problem, hash, "uploaded a problem");

        let earlier = uploaded.insert(problem.clone(), hash.clone());
        if let Some(earlier) = earlier.filter(|hash| !self.has_job_with(hash)) {
            let _ = problems.delete(earlier).await;
        }
        Ok(Reply::Noted)
    }

    fn has_job_with(&self, hash: &str) -> bool {
        let all = lock(&self.out);
        let mut shipments = all.values().flat_map(|out| &out.handout.entry.shipment);
        shipments.any(|shipment| shipment.label.hash == hash)
    }
}
