use super::{CliError, ExitStatus, Output};
use clap::Args;
use gavel_model::{Bytes, visible};
use gavel_report::json::FORMAT;
use gavel_server::store;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// The server's data folder; the server may be running
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The file to write, or a folder for one that is named after the time
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Arguments { data, mut out }: Arguments, output: Output) -> Result<ExitStatus, CliError> {
    if out.is_dir() {
        let name = jiff::Timestamp::now().strftime("gavel-%Y-%m-%dT%H%M%SZ.db");
        out.push(name.to_string());
    }
    let size = store::backup(&data, &out).map_err(|why| CliError::refused(format!("{why:#}")))?;
    match output.json {
        true => output.value(&serde_json::json!({
            "format": FORMAT, "file": out.to_string_lossy(), "bytes": size
        })),
        false => {
            let (file, size) = (visible(out.as_os_str().as_encoded_bytes()), Bytes(size));
            output.text(&format!("Wrote {file} ({size}).\n"))
        }
    }?;
    Ok(ExitStatus::AsExpected)
}
