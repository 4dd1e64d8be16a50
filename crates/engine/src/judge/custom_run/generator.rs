use crate::judge::{Judge, JudgeError, cases, jury_program::JuryProgram};
use gavel_model::{Input, Location, Problem};
use gavel_sandbox::Sandbox;

/// A problem's generator program, for inputs that are used once and so are not cached.
pub struct Generator(JuryProgram);

impl Generator {
    pub fn build(
        judge: &Judge,
        problem: &Problem,
        program: &Location,
    ) -> Result<Generator, JudgeError> {
        let generator = JuryProgram::read(judge, problem, program).map_err(blame)?;
        generator.program(judge).map_err(blame)?;
        Ok(Generator(generator))
    }

    /// Each item is the input for one list of arguments.
    pub fn inputs(
        &self,
        judge: &Judge,
        problem: &Problem,
        calls: impl Iterator<Item = Vec<String>>,
    ) -> impl Iterator<Item = Result<Input, JudgeError>> {
        let mut sandbox: Option<Sandbox> = None;
        calls.map(move |args| {
            let ended = self
                .0
                .run(judge, cases::generator_call(&args), &mut sandbox);
            let input = ended.and_then(|ended| cases::as_input(problem, ended.into_output()?));
            input.map_err(|judge_error| {
                blame(judge_error.about(&format!("given {},", args.join(" "))))
            })
        })
    }
}

fn blame(judge_error: JudgeError) -> JudgeError {
    judge_error.about("the generator")
}
