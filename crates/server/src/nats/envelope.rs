//! A message of any size: a line of JSON, and a body that follows it or lies in the object store.

use super::{
    Result,
    broker::{Broker, Bucket, download},
    unique_name,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Serialize, Deserialize)]
pub struct Envelope<Head> {
    pub head: Head,
    /// The object that is its body.
    blob: Option<String>,
    #[serde(skip)]
    body: Vec<u8>,
}

pub async fn write(broker: &Broker, head: &impl Serialize, body: &[u8]) -> Result<Vec<u8>> {
    let is_large = body.len() > broker.room();
    let blob = is_large.then(unique_name).transpose()?;
    if let Some(name) = &blob {
        broker.upload(Bucket::Blobs, name, body).await?;
    }
    let envelope = Envelope {
        head,
        blob,
        body: Vec::new(),
    };
    let mut message = serde_json::to_vec(&envelope)?;
    message.push(b'\n');
    message.extend(if is_large { &[] } else { body });
    Ok(message)
}

impl<Head: DeserializeOwned> Envelope<Head> {
    pub fn read(message: &[u8]) -> Result<Envelope<Head>> {
        let mut parts = message.splitn(2, |byte| *byte == b'\n');
        let envelope = serde_json::from_slice(parts.next().unwrap_or_default())?;
        let body = parts.next().unwrap_or_default().to_vec();
        Ok(Envelope { body, ..envelope })
    }

    /// It can be had once.
    pub async fn take_body(&mut self, broker: &Broker) -> Result<Vec<u8>> {
        let mut body = std::mem::take(&mut self.body);
        if let Some(name) = self.blob.take() {
            let blobs = broker.objects(Bucket::Blobs).await?;
            download(&mut blobs.get(&name).await?, &mut body).await?;
            // Otherwise it expires.
            let _ = blobs.delete(&name).await;
        }
        Ok(body)
    }
}
