use crate::{
    judge::{Judge, Setback, cases, own_program::OwnProgram},
    model::{Input, Location, Problem},
    sandbox::Sandbox,
};

/// A problem's generator program, for inputs that are used once and so are not cached.
pub struct Generator(OwnProgram);

impl Generator {
    pub fn build(
        judge: &Judge,
        problem: &Problem,
        program: &Location,
    ) -> Result<Generator, Setback> {
        let generator = OwnProgram::read(judge, problem, program).map_err(blame)?;
        generator.program(judge).map_err(blame)?;
        Ok(Generator(generator))
    }

    /// Each item is the input for one list of arguments.
    pub fn inputs(
        &self,
        judge: &Judge,
        problem: &Problem,
        calls: impl Iterator<Item = Vec<String>>,
    ) -> impl Iterator<Item = Result<Input, Setback>> {
        let mut sandbox: Option<Sandbox> = None;
        calls.map(move |args| {
            let ended = self
                .0
                .run(judge, cases::generator_call(&args), &mut sandbox);
            let input = ended.and_then(|ended| cases::as_input(problem, ended.into_output()?));
            input.map_err(|setback| blame(setback.about(&format!("given {},", args.join(" ")))))
        })
    }
}

fn blame(setback: Setback) -> Setback {
    setback.about("the generator")
}
