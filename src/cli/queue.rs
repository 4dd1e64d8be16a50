//! The flags by which `serve` and `worker` reach NATS.

use super::CliError;
use clap::Args;
use gavel_server::nats::{BrokerAccess, Tls};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

#[derive(Args)]
#[group(id = "nats")]
pub struct Arguments {
    /// The NATS broker between a server and its workers: nats://HOST:PORT, or tls://HOST:PORT
    #[arg(long, value_name = "URL", help_heading = "Queue")]
    queue: Option<String>,
    /// A file with the broker's token [default: the variable GAVEL_QUEUE_TOKEN]
    #[arg(long, value_name = "FILE", requires = "queue", help_heading = "Queue")]
    queue_token_file: Option<PathBuf>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "queue", help_heading = "Queue")]
    queue_creds: Option<PathBuf>,
    /// The authority of the broker's certificate, in PEM [default: the system's]
    #[arg(long, value_name = "FILE", requires = "queue", help_heading = "Queue")]
    queue_ca: Option<PathBuf>,
    /// A certificate to show to the broker, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["queue", "queue_key"], help_heading = "Queue")]
    queue_cert: Option<PathBuf>,
    /// That certificate's key, in PEM
    #[arg(
        long,
        value_name = "FILE",
        requires = "queue_cert",
        help_heading = "Queue"
    )]
    queue_key: Option<PathBuf>,
}

impl Arguments {
    /// `None` without `--queue`. A broker that is down may yet come; one that says no is an error.
    pub fn access(&self) -> Result<Option<BrokerAccess>, CliError> {
        // Not parsed by clap, whose message would repeat a password in it.
        let Some(url) = &self.queue else {
            return Ok(None);
        };
        let mut access =
            BrokerAccess::at(url).map_err(|why| CliError::refused(format!("--queue: {why}")))?;
        let token = self.queue_token_file.as_deref().map(read).transpose()?;
        let token = token.or_else(|| env::var("GAVEL_QUEUE_TOKEN").ok());
        let token = token.map(|token| token.trim().to_owned());
        access.token = access.token.or(token.filter(|token| !token.is_empty()));
        access.credentials = self.queue_creds.as_deref().map(read).transpose()?;
        let certificates = [&self.queue_ca, &self.queue_cert, &self.queue_key];
        for file in certificates.into_iter().flatten() {
            read(file)?;
        }
        access.tls = Tls {
            authority: self.queue_ca.clone(),
            identity: self.queue_cert.clone().zip(self.queue_key.clone()),
        };
        access.check().map_err(CliError::refused)?;
        Ok(Some(access))
    }

    /// What no solution may read.
    pub fn secret_files(&self) -> Vec<PathBuf> {
        let files = [&self.queue_token_file, &self.queue_creds, &self.queue_key];
        files.into_iter().flatten().cloned().collect()
    }
}

fn read(file: &Path) -> Result<String, CliError> {
    let unreadable = |why| CliError::refused(format!("cannot read {}: {why}", file.display()));
    let bytes = fs::read(file).map_err(unreadable)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
