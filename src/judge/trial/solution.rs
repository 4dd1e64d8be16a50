use crate::{
    judge::{Entrant, Judge, Setback, checking::Panel, contestant::Contestant},
    language::{Language, Program},
    model::{Limits, Problem, Saved, Style},
    submission,
};
use std::sync::Arc;

/// A submission or a reference that has been built.
pub struct Solution {
    pub(super) program: Arc<Program>,
    /// Built when a trial first needs it.
    pub(super) panel: Panel,
    pub limits: Limits,
}

impl Solution {
    pub fn language(&self) -> Option<&Language> {
        self.program.language()
    }

    pub fn style(&self) -> Style {
        self.program.style()
    }

    /// What was done to make it build.
    pub fn notes(&self) -> &[String] {
        self.program.notes()
    }
}

impl Judge {
    pub fn build(&self, problem: &Problem, entrant: &Entrant) -> Result<Solution, Setback> {
        let panel = Panel::read(self, problem)?;
        let build = || {
            let contestant = Contestant::admitted(self, problem, entrant);
            let contestant = contestant.map_err(|obstacle| obstacle.cause)?;
            let language = contestant.language().map(|language| language.name.as_str());
            Ok(Solution {
                program: contestant.program(self)?,
                panel,
                limits: problem.limits_for(language),
            })
        };
        build().map_err(|setback: Setback| setback.about(&entrant.id))
    }

    pub fn build_reference(&self, problem: &Problem) -> Result<Solution, Setback> {
        self.build(problem, &reference_of(problem)?)
    }

    pub fn read_reference(&self, problem: &Problem) -> Result<Saved, Setback> {
        let unreadable = |why| Setback::Problem(format!("the reference cannot be used: {why}"));
        submission::read(&reference_of(problem)?.location).map_err(unreadable)
    }
}

fn reference_of(problem: &Problem) -> Result<Entrant, Setback> {
    let missing = || {
        Setback::Problem(format!(
            "{} has no `reference`, so nothing knows the answer to a new input",
            problem.name
        ))
    };
    let location = problem.reference.as_ref().ok_or_else(missing)?;
    Ok(Entrant::of_the_problem(location))
}
