//! Runs one program on one case after another, warm where that cannot change the verdict.

mod passes;
mod terminal;
mod time_outs;

use super::{
    Judge,
    case_files::CaseFolder,
    case_queue::{CachedAnswer, CaseRun},
    cases::ReadyCase,
    checking::{CheckerRunner, Checkers, Interaction},
    compare, details,
    evaluate::{CaseToRun, Evaluation, Evaluator},
    memcheck,
    time_outs::TimeOuts,
};
use gavel_language::{Program, Warm};
use gavel_model::{
    Answer, Bytes, CaseOptions, CaseResult, Cost, Limits, PROMPTS_COUNT, Style, Verdict,
};
use gavel_sandbox::{
    Access, Command, ForkServer, Level, Peer, ResidentProcess, ResourceLimits, Run, Sandbox,
    SandboxError, TerminalRead, Termination,
};
use std::{sync::Arc, time::Duration};

const SCRATCH: Bytes = Bytes::mib(64);
/// Under a shorter limit, the time that a runtime takes to start could decide the verdict.
const MIN_WARM_LIMIT: Duration = Duration::from_millis(500);
/// After losing this many warm runtimes, starting another is no gain.
const MAX_WARM_LOSSES: u32 = 2;

pub fn budget(program: &Program, limits: Limits) -> ResourceLimits {
    ResourceLimits {
        cpu: limits.time.mul_f64(1.1),
        wall: limits.wall(),
        memory: limits.memory.0 + program.memory_allowance().0,
        output: limits.output.0,
    }
}

pub fn open_sandbox(judge: &Judge, program: &Program) -> Result<Sandbox, SandboxError> {
    let access = Access {
        readable: program.readable(),
        workdir: None,
        disk: SCRATCH.0 + program.data_size().0,
        initial_files: program.initial_files(),
    };
    Sandbox::open(&judge.workspace, &access)
}

pub struct EvaluatedRun {
    pub run: Run,
    pub evaluation: Evaluation,
    pub warm: bool,
    /// What the solution and the interactor said, in an interactive problem.
    pub transcript: Option<Vec<u8>>,
    /// What a terminal showed, where prompts are ignored.
    pub screen: Option<Vec<u8>>,
    /// At a terminal, it asked for more input than the case has.
    reads_on: bool,
}

impl EvaluatedRun {
    /// `always_details` keeps the answer and the prints even of an accepted run.
    pub fn into_case_run(
        self,
        evaluator: &Evaluator,
        to_run: CaseToRun,
        always_details: bool,
    ) -> CaseRun {
        let (usage, evaluation) = (self.run.usage, &self.evaluation);
        let answer = to_run
            .expected
            .is_none()
            .then(|| evaluation.answer(&self.run))
            .flatten();
        let mut case_run = CaseRun {
            result: CaseResult {
                verdict: evaluation.verdict,
                warm: self.warm,
                cost: Some(Cost {
                    cpu: usage.cpu,
                    wall: usage.wall,
                    memory: Bytes(usage.memory),
                }),
                checker_feedback: evaluation.checker_feedback.clone(),
                ..CaseResult::default()
            },
            wrong_signature: evaluation.wrong_signature,
            answer: answer.map(CachedAnswer::from),
        };
        if always_details || evaluation.verdict.is_failure() {
            case_run.result.details = Some(Box::new(details::describe(evaluator, self, to_run)));
        }
        case_run
    }
}

/// A run in a newly started runtime, which is yet to be assessed.
struct FreshRun {
    run: Run,
    interaction: Option<Interaction>,
    /// `Some` if it ran at a terminal.
    reads: Option<Vec<TerminalRead>>,
    /// What it left in each of the expected files.
    written: Vec<Option<Vec<u8>>>,
}

impl FreshRun {
    fn is_starved(&self) -> bool {
        self.run.termination.is_starved()
            || self.interaction.as_ref().is_some_and(|it| it.was_starved)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    WarmIfSafe,
    Fresh,
}

enum Runtime {
    Forking(ForkServer),
    Resident(ResidentProcess),
}

pub struct Runner<'a> {
    judge: &'a Judge,
    evaluator: Evaluator<'a>,
    checker_runner: CheckerRunner<'a>,
    /// It starts a fresh runtime, with no arguments of a case's.
    command: Arc<Command>,
    sandbox: Option<Sandbox>,
    runtime: Option<Runtime>,
    warm_losses: u32,
    has_held_hidden: bool,
    time_outs: TimeOuts,
}

impl<'a> Runner<'a> {
    /// `checkers` must have been built.
    pub fn new(judge: &'a Judge, evaluator: Evaluator<'a>, checkers: &'a Checkers) -> Runner<'a> {
        Runner {
            judge,
            evaluator,
            checker_runner: CheckerRunner::new(judge, evaluator.problem, checkers),
            command: Arc::new(evaluator.program.command(evaluator.limits.memory, false)),
            sandbox: None,
            runtime: None,
            warm_losses: 0,
            has_held_hidden: false,
            time_outs: TimeOuts::default(),
        }
    }

    pub fn run(
        &mut self,
        case: &ReadyCase,
        expected: Option<&Answer>,
    ) -> Result<EvaluatedRun, SandboxError> {
        if std::mem::replace(&mut self.has_held_hidden, case.group.hidden) && !case.group.hidden {
            (self.sandbox, self.runtime) = (None, None);
        }
        gavel_sandbox::cores::set_hidden(case.group.hidden);
        let input = &*gavel_problem::in_memory(&case.input)?;
        let bytes = case.bytes_for(input, self.evaluator.program.style());
        self.run_input(
            bytes,
            CaseToRun {
                input,
                ..case.to_run(expected)
            },
            Start::WarmIfSafe,
        )
    }

    /// Many cases in one process, which has the limits of one. It earns no verdict.
    pub fn run_batch(&mut self, input: &[u8]) -> Result<Run, SandboxError> {
        let Evaluator {
            program, limits, ..
        } = self.evaluator;
        let budget = ResourceLimits {
            // So that no case of those that it finishes can have been too slow.
            cpu: limits.time.mul_f64(0.9),
            ..budget(program, limits)
        };
        let _sharing = self.judge.share_machine();
        let forked = (program.warm() == Warm::Fork).then(|| self.run_warm(input, budget));
        let command = self.command.clone();
        let fresh =
            |sandbox: &mut Sandbox, _: &mut CheckerRunner| sandbox.run(&command, input, budget);
        forked.flatten().map_or_else(|| self.in_sandbox(fresh), Ok)
    }

    pub fn evaluate(&mut self, run: &Run, to_run: CaseToRun) -> Evaluation {
        self.evaluator
            .evaluate(run, to_run, &mut self.checker_runner)
    }

    /// `input` is the case's, as this program takes it.
    pub fn run_input(
        &mut self,
        input: &[u8],
        to_run: CaseToRun,
        start: Start,
    ) -> Result<EvaluatedRun, SandboxError> {
        let mut attempt = match self.is_at_terminal(to_run) {
            true => self.attempt_at_terminal(input, to_run)?,
            false => self.attempt_every_pass(input, to_run, start)?,
        };
        if let Some(cause) =
            self.evaluator
                .unfair_failure(attempt.evaluation.verdict, &attempt.run, to_run)
        {
            attempt.evaluation = Evaluation::new(Verdict::JudgeError, Some(cause), None);
        }
        if to_run.options.memcheck {
            self.check_memory(input, to_run, &mut attempt)?;
        }
        if self.may_be_for_prompts(&attempt, input, to_run) {
            let mut compare = self.evaluator.rules(to_run);
            compare.ignore.prompts = true;
            let options = &CaseOptions {
                compare: Some(compare),
                ..to_run.options.clone()
            };
            let again = self.attempt_at_terminal(input, CaseToRun { options, ..to_run });
            if again.is_ok_and(|it| it.evaluation.verdict == Verdict::Accepted) {
                attempt.evaluation.reason = Some(PROMPTS_COUNT.to_owned());
            }
        }
        Ok(attempt)
    }

    /// Only a run that passed or crashed is checked. For a crash, the check has the line.
    fn check_memory(
        &mut self,
        input: &[u8],
        to_run: CaseToRun,
        attempt: &mut EvaluatedRun,
    ) -> Result<(), SandboxError> {
        let program = self.evaluator.memcheck.unwrap_or(self.evaluator.program);
        let verdict = attempt.evaluation.verdict;
        if !program.is_unmanaged()
            || !matches!(verdict, Verdict::Accepted | Verdict::RuntimeError)
            || self.checker_runner.is_interactive()
        {
            return Ok(());
        }
        let valgrind = memcheck::valgrind()
            .ok_or_else(|| SandboxError::Start(memcheck::NO_VALGRIND.to_owned()))?;
        let mut command = program.command(self.evaluator.limits.memory, false);
        command
            .argv
            .extend(to_run.options.args.iter().map(Into::into));
        let (command, budget) =
            memcheck::checked(&valgrind, command, self.evaluator.limits, attempt.run.usage);
        let _sharing = self.judge.share_machine();
        let run = CaseFolder::open(self.judge, program, to_run.options)?
            .sandbox
            .run(&command, input, budget)?;
        if let Some((found, reason)) = memcheck::finding(program, &run)
            .filter(|it| it.0 != Verdict::JudgeError || verdict == Verdict::Accepted)
        {
            attempt.evaluation = Evaluation::new(found, Some(reason), None);
        }
        Ok(())
    }

    /// Only the first `length` bytes of `input` are the case's.
    fn attempt(
        &mut self,
        input: &[u8],
        length: usize,
        to_run: CaseToRun,
        start: Start,
    ) -> Result<EvaluatedRun, SandboxError> {
        let judge = self.judge;
        let mut budget = self.first_budget();
        if start == Start::WarmIfSafe
            && let Some(warm) = self.attempt_warm(input, to_run, budget)
        {
            self.count_time_out(&warm.run);
            return Ok(warm);
        }
        let sharing = judge.share_machine();
        let mut fresh = self.run_fresh(input, to_run, budget)?;
        drop(sharing);
        if fresh.run.termination.suggests_a_kill() {
            // Alone, since the cause may be that memory is short.
            let _alone = judge.take_machine();
            fresh = self.run_fresh(input, to_run, budget)?;
        }

        if fresh.is_starved() && fresh.run.usage.cpu <= self.evaluator.limits.time {
            // Other programs on the machine may be what took the cores.
            budget.wall *= 10;
            let _alone = judge.take_machine();
            fresh = self.run_fresh(input, to_run, budget)?;
        }
        let fresh = self.confirmed(fresh, input, to_run, budget)?;
        self.count_time_out(&fresh.run);
        Ok(self.assess(fresh, &input[..length], to_run))
    }

    fn assess(&mut self, fresh: FreshRun, input: &[u8], to_run: CaseToRun) -> EvaluatedRun {
        let FreshRun {
            mut run,
            interaction,
            reads,
            written,
        } = fresh;
        let mut screen = None;
        if let Some(reads) = &reads {
            let exchange = compare::Exchange {
                printed: &run.stdout,
                reads,
                input,
            };
            let expected = match to_run.expected {
                Some(Answer::Text(text)) => Some(&text[..]),
                _ => None,
            };
            screen = Some(exchange.screen());
            run.stdout = exchange.answer(expected, self.evaluator.rules(to_run));
        }
        let transcript = interaction.as_ref().map(|it| it.transcript.clone());
        let mut evaluation = match interaction {
            Some(it) => {
                self.evaluator
                    .evaluate_interaction(&run, it, to_run, &mut self.checker_runner)
            }
            None => self.evaluate(&run, to_run),
        };
        if evaluation.verdict == Verdict::Accepted {
            evaluation = self
                .evaluator
                .wrong_file(&written, to_run)
                .unwrap_or(evaluation);
        }
        let reads_on = reads.iter().flatten().any(|read| read.typed.is_empty());
        EvaluatedRun {
            run,
            evaluation,
            warm: false,
            transcript,
            screen,
            reads_on,
        }
    }

    /// `None` unless its verdict stands.
    fn attempt_warm(
        &mut self,
        input: &[u8],
        to_run: CaseToRun,
        budget: ResourceLimits,
    ) -> Option<EvaluatedRun> {
        // A warm runtime already has its arguments, and takes its input whole.
        if self.checker_runner.is_interactive()
            || !to_run.options.args.is_empty()
            || to_run.options.has_files()
        {
            return None;
        }
        let sharing = self.judge.share_machine();
        let run = self.run_warm(input, budget)?;
        drop(sharing);
        let warm = EvaluatedRun {
            evaluation: self.evaluate(&run, to_run),
            run,
            warm: true,
            transcript: None,
            screen: None,
            reads_on: false,
        };
        (warm.evaluation.checker_has_hung || self.stands(&warm)).then_some(warm)
    }

    fn run_fresh(
        &mut self,
        input: &[u8],
        to_run: CaseToRun,
        budget: ResourceLimits,
    ) -> Result<FreshRun, SandboxError> {
        let program = self.evaluator.program;
        let mut command = self.command.clone();
        if program.style() != Style::Function && !to_run.options.args.is_empty() {
            Arc::make_mut(&mut command)
                .argv
                .extend(to_run.options.args.iter().map(Into::into));
        }
        let is_at_terminal = self.is_at_terminal(to_run);
        let syntax = program.language().and_then(|it| it.syntax);
        let polls = syntax.is_some_and(|it| it.conventions().polls_for_input);
        let work = |sandbox: &mut Sandbox, checker_runner: &mut CheckerRunner| {
            let (run, interaction, reads) = if checker_runner.is_interactive() {
                let solution = Peer {
                    sandbox,
                    command: &command,
                    budget,
                };
                let failed =
                    |judge_error| SandboxError::Start(format!("the interaction {judge_error}"));
                let (run, interaction) =
                    checker_runner.interact(to_run, solution).map_err(failed)?;
                (run, Some(interaction), None)
            } else if is_at_terminal {
                let (run, reads) = sandbox.run_at_terminal(&command, input, budget, polls)?;
                (run, None, Some(reads))
            } else {
                (sandbox.run(&command, input, budget)?, None, None)
            };
            Ok(FreshRun {
                run,
                interaction,
                reads,
                written: Vec::new(),
            })
        };
        if !to_run.options.has_files() {
            return self.in_sandbox(work);
        }
        let mut folder = CaseFolder::open(self.judge, program, to_run.options)?;
        let fresh = work(&mut folder.sandbox, &mut self.checker_runner)?;
        Ok(FreshRun {
            written: folder.written(to_run.options),
            ..fresh
        })
    }

    fn in_sandbox<T>(
        &mut self,
        work: impl FnOnce(&mut Sandbox, &mut CheckerRunner) -> Result<T, SandboxError>,
    ) -> Result<T, SandboxError> {
        let open = || open_sandbox(self.judge, self.evaluator.program);
        // After a fault it is not put back, so the next case gets a new one.
        let mut sandbox = self.sandbox.take().map_or_else(open, Ok)?;
        let done = work(&mut sandbox, &mut self.checker_runner)?;
        self.sandbox = Some(sandbox);
        Ok(done)
    }

    /// `None` where there is no warm runtime, or it broke. Nothing is lost but time.
    fn run_warm(&mut self, input: &[u8], budget: ResourceLimits) -> Option<Run> {
        let Evaluator {
            program, limits, ..
        } = self.evaluator;
        let is_wanted = !self.judge.settings.fresh && program.warm() != Warm::Off;
        if !is_wanted || limits.time < MIN_WARM_LIMIT || self.warm_losses >= MAX_WARM_LOSSES {
            return None;
        }
        let mut runtime = self
            .runtime
            .take()
            .map_or_else(|| self.start_runtime(budget), Ok);
        let (run, is_alive) = match &mut runtime {
            Ok(Runtime::Forking(server)) => (server.run(input, budget).ok(), server.is_alive()),
            Ok(Runtime::Resident(process)) => {
                let budget = ResourceLimits {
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

    fn start_runtime(&self, budget: ResourceLimits) -> Result<Runtime, SandboxError> {
        let program = self.evaluator.program;
        let sandbox = open_sandbox(self.judge, program)?;
        let command = program.command(self.evaluator.limits.memory, true);
        match program.warm() {
            Warm::Fork => ForkServer::start(sandbox, &command, budget).map(Runtime::Forking),
            _ => ResidentProcess::start(sandbox, &command, budget).map(Runtime::Resident),
        }
    }

    fn half_the_memory(&self) -> u64 {
        self.evaluator.limits.memory.0 / 2 + self.evaluator.program.memory_allowance().0
    }

    /// Whether a fresh runtime is sure to give the same verdict.
    fn stands(&self, warm: &EvaluatedRun) -> bool {
        let (usage, time) = (warm.run.usage, self.evaluator.limits.time);
        let is_light =
            |share: u32| usage.cpu < time / share && usage.memory < self.half_the_memory();
        match (self.evaluator.program.warm(), warm.run.termination) {
            (_, termination) if termination.suggests_a_kill() || termination.is_starved() => false,
            // A fresh interpreter does all that a forked one does, and starts up as well.
            (Warm::Fork, Termination::Exceeded(_)) => !self.may_be_for_load(&warm.run),
            // There a forked process lacks two rights of the first: its `/proc/self`, and on older
            // kernels signals to itself.
            (Warm::Fork, _) if self.judge.workspace.level() == Level::Landlock => {
                warm.evaluation.verdict == Verdict::Accepted && is_light(2)
            }
            (Warm::Fork, _) => is_light(2),
            _ => {
                warm.evaluation.verdict == Verdict::Accepted
                    && is_light(4)
                    && self.runtime.is_some()
            }
        }
    }
}
