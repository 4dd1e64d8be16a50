//! Hashes that name things by their contents, in the cache and in stored results.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Key(blake3::Hash);

impl Key {
    /// `kind` keeps the keys of different things apart.
    pub fn of(kind: &str) -> KeyBuilder {
        KeyBuilder(blake3::Hasher::new()).bytes(kind)
    }

    /// Proves that `bytes` are what was stored under this key.
    pub fn seal(self, bytes: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), bytes)
    }
}

#[derive(Clone)]
pub struct KeyBuilder(blake3::Hasher);

impl KeyBuilder {
    pub fn bytes(mut self, part: impl AsRef<[u8]>) -> Self {
        // With its length, no two lists of parts run together into the same bytes.
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
        self
    }

    /// Adds a small setting, whose `Debug` form names every field, those added later too. That form
    /// changes with a rename, so this is only for the cache, never for a key that is stored.
    pub fn setting(self, part: &impl fmt::Debug) -> Self {
        self.bytes(format!("{part:?}"))
    }

    pub fn key(self, part: Key) -> Self {
        self.bytes(part.0.as_bytes())
    }

    pub fn finish(self) -> Key {
        Key(self.0.finalize())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> String {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Key, Self::Error> {
        hex.parse().map(Key)
    }
}
