use super::{
    Exit, Output, Stop,
    hunting::{self, Target},
    setup,
};
use crate::{
    hunt::{self, Effort, Hunt, Keepsake},
    model::Stressed,
    report::{hunt_json, progress::Progress, terminal},
};
use clap::Args;
use std::time::Duration;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The same seed finds the same case [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search; building and shrinking come on top
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = hunting::parse_budget)]
    budget: Duration,
    /// Add the case that is found to the problem's tests/found.toml
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    machine: setup::Machine,
}

pub fn run(arguments: Arguments, output: Output) -> Result<Exit, Stop> {
    let (package, mut problem) = hunting::load(&arguments.target.problem)?;
    if arguments.save {
        hunt::check_can_save(&package).map_err(Stop::refused)?;
    }
    let progress = Progress::without_bar();
    progress.say("building");
    let built = arguments.target.build(&mut problem, &arguments.machine)?;
    let (judge, reference, subject) = (&built.bench.judge, built.reference?, built.subject);
    let effort = Effort {
        seed: arguments.seed.unwrap_or_else(hunting::any_seed),
        budget: arguments.budget,
        jobs: judge.jobs(),
    };
    let status = |doing: String| progress.say(&format!("seed {}: {doing}", effort.seed));
    let hunt = Hunt::new(judge, &problem, &reference)?;
    let mut stressed = hunt.stress(&built.solution, effort, &status)?;
    drop(progress);
    refuse_if_nothing_was_tried(&stressed)?;
    if let Some(found) = &mut stressed.found {
        hunting::explain(judge, &problem, &mut found.case);
    }
    match output.json {
        true => output.value(&hunt_json::of_stress(&subject, &stressed))?,
        false => output.text(&terminal::hunt::of_stress(&subject, &stressed))?,
    }
    let Some(found) = &stressed.found else {
        return Ok(Exit::AsExpected);
    };
    if arguments.save {
        let (case, seed) = (&found.case, effort.seed);
        let comment = format!(
            "{} got {} on this (seed {seed}).",
            subject.name, case.verdict
        );
        hunting::save(&package, &[Keepsake { case, comment }])?;
    }
    Ok(Exit::Unexpected)
}

fn refuse_if_nothing_was_tried(stressed: &Stressed) -> Result<(), Stop> {
    match stressed.tally.tried {
        0 => Err(Stop::refused(format!(
            "nothing was compared: the validator refused, or the reference failed on, all {} inputs \
             that were drawn. Narrow the problem's constraints, or give it a generator program",
            stressed.tally.dropped
        ))),
        _ => Ok(()),
    }
}
