//! Runs one program on one case after another, warm where that cannot change the verdict.

use super::{
    Judge,
    assess::{Assessment, Assessor, Task},
    cases::ReadyCase,
    checking::{Interaction, Panel, Referee},
};
use crate::{
    language::{Program, Warm},
    model::{Answer, Bytes, Limits, Style, Verdict},
    sandbox::{Access, Budget, Ending, Fault, ForkServer, Level, Party, Resident, Run, Sandbox},
};
use std::time::Duration;

const SCRATCH: Bytes = Bytes::mib(64);
/// Under a shorter limit, the time that a runtime takes to start could decide the verdict.
const SHORTEST_WARM_LIMIT: Duration = Duration::from_millis(500);
/// After losing this many warm runtimes, starting another is no gain.
const MOST_WARM_LOSSES: u32 = 2;

pub fn budget(program: &Program, limits: Limits) -> Budget {
    Budget {
        cpu: limits.time.mul_f64(1.1),
        wall: limits.wall(),
        memory: limits.memory.0 + program.memory_allowance().0,
        output: limits.output.0,
    }
}

pub fn open_sandbox(judge: &Judge, program: &Program) -> Result<Sandbox, Fault> {
    let access = Access {
        readable: program.readable(),
        workdir: None,
        disk: SCRATCH.0 + program.data_size().0,
        initial_files: program.initial_files(),
    };
    Sandbox::open(&judge.workspace, &access)
}

pub struct Attempt {
    pub run: Run,
    pub assessment: Assessment,
    pub warm: bool,
    /// In an interactive problem.
    pub transcript: Option<Vec<u8>>,
}

/// A run in a newly started runtime, which is yet to be assessed.
struct Fresh {
    run: Run,
    interaction: Option<Interaction>,
}

impl Fresh {
    fn is_starved(&self) -> bool {
        self.run.ending.is_starved() || self.interaction.as_ref().is_some_and(|it| it.was_starved)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    WarmIfSafe,
    Fresh,
}

enum Runtime {
    Forking(ForkServer),
    Resident(Resident),
}

pub struct Runner<'a> {
    judge: &'a Judge,
    assessor: Assessor<'a>,
    referee: Referee<'a>,
    sandbox: Option<Sandbox>,
    runtime: Option<Runtime>,
    warm_losses: u32,
    has_held_hidden: bool,
}

impl<'a> Runner<'a> {
    /// `panel` must have been built.
    pub fn new(judge: &'a Judge, assessor: Assessor<'a>, panel: &'a Panel) -> Runner<'a> {
        Runner {
            judge,
            assessor,
            referee: Referee::new(judge, assessor.problem, panel),
            sandbox: None,
            runtime: None,
            warm_losses: 0,
            has_held_hidden: false,
        }
    }

    pub fn run(&mut self, case: &ReadyCase, expected: Option<&Answer>) -> Result<Attempt, Fault> {
        if std::mem::replace(&mut self.has_held_hidden, case.group.hidden) && !case.group.hidden {
            (self.sandbox, self.runtime) = (None, None);
        }
        let input = &*crate::problem::in_memory(&case.input)?;
        let bytes = case.bytes_for(input, self.assessor.program.style());
        self.run_input(
            bytes,
            Task {
                input,
                ..case.task(expected)
            },
            Start::WarmIfSafe,
        )
    }

    /// Many cases in one process, which has the limits of one. It earns no verdict.
    pub fn run_batch(&mut self, input: &[u8]) -> Result<Run, Fault> {
        let Assessor {
            program, limits, ..
        } = self.assessor;
        let budget = Budget {
            // So that no case of those that it finishes can have been too slow.
            cpu: limits.time.mul_f64(0.9),
            ..budget(program, limits)
        };
        let _sharing = self.judge.share_machine();
        let forked = (program.warm() == Warm::Fork).then(|| self.run_warm(input, budget));
        let command = program.command(limits.memory, false);
        let fresh = |sandbox: &mut Sandbox, _: &mut Referee| sandbox.run(&command, input, budget);
        forked.flatten().map_or_else(|| self.in_sandbox(fresh), Ok)
    }

    pub fn assess(&mut self, run: &Run, task: Task) -> Assessment {
        self.assessor.assess(run, task, &mut self.referee)
    }

    /// `input` is the task's, as this program takes it.
    pub fn run_input(&mut self, input: &[u8], task: Task, start: Start) -> Result<Attempt, Fault> {
        let (judge, assessor) = (self.judge, self.assessor);
        let mut budget = budget(assessor.program, assessor.limits);
        if start == Start::WarmIfSafe
            && let Some(warm) = self.attempt_warm(input, task, budget)
        {
            return Ok(warm);
        }
        let sharing = judge.share_machine();
        let mut fresh = self.run_fresh(input, task, budget)?;
        drop(sharing);
        if fresh.run.ending.suggests_a_kill() {
            // Alone, since the cause may be that memory is short.
            let _alone = judge.take_machine();
            fresh = self.run_fresh(input, task, budget)?;
        }

        let (was_starved, cpu) = (fresh.is_starved(), fresh.run.usage.cpu);
        let has_ended = !matches!(fresh.run.ending, Ending::Exceeded(_));
        if was_starved || has_ended && cpu >= assessor.limits.time.mul_f64(0.9) {
            // Other programs on the machine may be what took the cores.
            budget.wall *= if was_starved { 10 } else { 1 };
            let _alone = judge.take_machine();
            let again = self.run_fresh(input, task, budget)?;
            if was_starved || again.run.usage.cpu < cpu && !again.is_starved() {
                fresh = again;
            }
        }
        let Fresh { run, interaction } = fresh;
        Ok(Attempt {
            transcript: interaction.as_ref().map(|it| it.transcript.clone()),
            assessment: match interaction {
                Some(it) => assessor.assess_interaction(&run, it, task, &mut self.referee),
                None => self.assess(&run, task),
            },
            run,
            warm: false,
        })
    }

    /// `None` unless its verdict stands.
    fn attempt_warm(&mut self, input: &[u8], task: Task, budget: Budget) -> Option<Attempt> {
        // A warm runtime already has its arguments, and takes its input whole.
        if self.referee.is_interactive() || !task.options.args.is_empty() {
            return None;
        }
        let sharing = self.judge.share_machine();
        let run = self.run_warm(input, budget)?;
        drop(sharing);
        let warm = Attempt {
            assessment: self.assess(&run, task),
            run,
            warm: true,
            transcript: None,
        };
        (warm.assessment.checker_has_hung || self.stands(&warm)).then_some(warm)
    }

    fn run_fresh(&mut self, input: &[u8], task: Task, budget: Budget) -> Result<Fresh, Fault> {
        let program = self.assessor.program;
        let mut command = program.command(self.assessor.limits.memory, false);
        if program.style() != Style::Function {
            command
                .argv
                .extend(task.options.args.iter().map(Into::into));
        }
        self.in_sandbox(|sandbox, referee| {
            if !referee.is_interactive() {
                let (run, interaction) = (sandbox.run(&command, input, budget)?, None);
                return Ok(Fresh { run, interaction });
            }
            let solution = Party {
                sandbox,
                command: &command,
                budget,
            };
            let (run, interaction) = referee
                .interact(task, solution)
                .map_err(|setback| Fault::Start(format!("the interaction {setback}")))?;
            let interaction = Some(interaction);
            Ok(Fresh { run, interaction })
        })
    }

    fn in_sandbox<T>(
        &mut self,
        work: impl FnOnce(&mut Sandbox, &mut Referee) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let open = || open_sandbox(self.judge, self.assessor.program);
        // After a fault it is not put back, so the next case gets a new one.
        let mut sandbox = self.sandbox.take().map_or_else(open, Ok)?;
        let done = work(&mut sandbox, &mut self.referee)?;
        self.sandbox = Some(sandbox);
        Ok(done)
    }

    /// `None` where there is no warm runtime, or it broke. Nothing is lost but time.
    fn run_warm(&mut self, input: &[u8], budget: Budget) -> Option<Run> {
        let Assessor {
            program, limits, ..
        } = self.assessor;
        let is_wanted = !self.judge.settings.fresh && program.warm() != Warm::Off;
        if !is_wanted || limits.time < SHORTEST_WARM_LIMIT || self.warm_losses >= MOST_WARM_LOSSES {
            return None;
        }
        let mut runtime = self
            .runtime
            .take()
            .map_or_else(|| self.start_runtime(budget), Ok);
        let (run, is_alive) = match &mut runtime {
            Ok(Runtime::Forking(server)) => (server.run(input, budget).ok(), server.is_alive()),
            Ok(Runtime::Resident(process)) => {
                let budget = Budget {
                    cpu: limits.time / 4,
                    wall: limits.wall() / 4,
                    memory: self.half_the_memory(),
                    ..budget
                };
                (process.run(input, budget).ok(), process.is_alive())
            }
            Err(_) => (None, false),
        };
        self.runtime = runtime.ok().filter(|_| is_alive);
        self.warm_losses += u32::from(!is_alive);
        run
    }

    fn start_runtime(&self, budget: Budget) -> Result<Runtime, Fault> {
        let program = self.assessor.program;
        let sandbox = open_sandbox(self.judge, program)?;
        let command = program.command(self.assessor.limits.memory, true);
        match program.warm() {
            Warm::Fork => ForkServer::start(sandbox, &command, budget).map(Runtime::Forking),
            _ => Resident::start(sandbox, &command, budget).map(Runtime::Resident),
        }
    }

    fn half_the_memory(&self) -> u64 {
        self.assessor.limits.memory.0 / 2 + self.assessor.program.memory_allowance().0
    }

    /// Whether a fresh runtime is sure to give the same verdict.
    fn stands(&self, warm: &Attempt) -> bool {
        let (usage, time) = (warm.run.usage, self.assessor.limits.time);
        let is_light =
            |share: u32| usage.cpu < time / share && usage.memory < self.half_the_memory();
        match (self.assessor.program.warm(), warm.run.ending) {
            (_, ending) if ending.suggests_a_kill() || ending.is_starved() => false,
            // A fresh interpreter does all that a forked one does, and starts up as well.
            (Warm::Fork, Ending::Exceeded(_)) => true,
            // There a forked process lacks two rights of the first: its `/proc/self`, and on older
            // kernels signals to itself.
            (Warm::Fork, _) if self.judge.workspace.level() == Level::Landlock => {
                warm.assessment.verdict == Verdict::Accepted && is_light(2)
            }
            (Warm::Fork, _) => is_light(2),
            _ => {
                warm.assessment.verdict == Verdict::Accepted
                    && is_light(4)
                    && self.runtime.is_some()
            }
        }
    }
}
