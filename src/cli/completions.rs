use super::{Cli, CliError, ExitStatus, Output};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: Arguments, output: Output) -> Result<ExitStatus, CliError> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "gavel", &mut script);
    output
        .text(&String::from_utf8_lossy(&script))
        .map(|()| ExitStatus::AsExpected)
}
