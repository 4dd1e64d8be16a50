//! A message of any size: a line of JSON, and a body that follows it or lies in the object store.

use super::{
    Result,
    broker::{Broker, Bucket, download},
    unique_name,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Serialize, Deserialize)]
pub struct Letter<Head> {
    pub head: Head,
    /// The object that is its body.
    parcel: Option<String>,
    #[serde(skip)]
    body: Vec<u8>,
}

pub async fn write(broker: &Broker, head: &impl Serialize, body: &[u8]) -> Result<Vec<u8>> {
    let is_large = body.len() > broker.room();
    let parcel = is_large.then(unique_name).transpose()?;
    if let Some(name) = &parcel {
        broker.upload(Bucket::Parcels, name, body).await?;
    }
    let letter = Letter {
        head,
        parcel,
        body: Vec::new(),
    };
    let mut message = serde_json::to_vec(&letter)?;
    message.push(b'\n');
    message.extend(if is_large { &[] } else { body });
    Ok(message)
}

impl<Head: DeserializeOwned> Letter<Head> {
    pub fn read(message: &[u8]) -> Result<Letter<Head>> {
        let mut parts = message.splitn(2, |byte| *byte == b'\n');
        let letter = serde_json::from_slice(parts.next().unwrap_or_default())?;
        let body = parts.next().unwrap_or_default().to_vec();
        Ok(Letter { body, ..letter })
    }

    /// It can be had once.
    pub async fn take_body(&mut self, broker: &Broker) -> Result<Vec<u8>> {
        let mut body = std::mem::take(&mut self.body);
        if let Some(name) = self.parcel.take() {
            let parcels = broker.objects(Bucket::Parcels).await?;
            download(&mut parcels.get(&name).await?, &mut body).await?;
            // Otherwise it expires.
            let _ = parcels.delete(&name).await;
        }
        Ok(body)
    }
}
