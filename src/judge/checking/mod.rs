//! Lets a problem's checkers and its interactor decide a case.

mod desk;
mod protocol;

use super::{
    Judge, Setback,
    assess::Task,
    cases,
    own_program::{Ended, OwnProgram},
    runner,
};
use crate::{
    cache::Key,
    model::{Checker, Problem, Protocol, Remarks, Verdict},
    sandbox::{Dialogue, Party, Run, converse},
    submission,
};
use desk::{Desk, Papers};

/// A problem's checkers and interactor, for all who judge it to share.
#[derive(Default)]
pub struct Panel {
    interactor: Option<Member>,
    checkers: Vec<Member>,
}

struct Member {
    /// Such as `the checker`.
    title: &'static str,
    checker: Checker,
    program: OwnProgram,
}

/// What a checker or an interactor made of a case.
pub struct Ruling {
    /// AC, WA or JE.
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub remarks: Remarks,
    /// It ran out of time, as it would probably do on every case.
    pub has_hung: bool,
}

/// What an interaction came to, apart from the solution's own run.
pub struct Interaction {
    pub ruling: Ruling,
    /// The interactor ended by itself, not for want of more from the solution.
    pub left_first: bool,
    pub was_starved: bool,
    pub transcript: Vec<u8>,
}

impl Panel {
    pub fn read(judge: &Judge, problem: &Problem) -> Result<Panel, Setback> {
        let member = |title, checker: &Checker| {
            let program = OwnProgram::read(judge, problem, &checker.location);
            Ok(Member {
                title,
                checker: checker.clone(),
                program: program.map_err(|setback| blame(problem, title, setback))?,
            })
        };
        let (interactor, checkers) = (&problem.checking.interactor, &problem.checking.checkers);
        let checkers = checkers.iter().map(|it| member("the checker", it));
        let interactor = interactor.as_ref().map(|it| member("the interactor", it));
        Ok(Panel {
            checkers: checkers.collect::<Result<_, Setback>>()?,
            interactor: interactor.transpose()?,
        })
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.interactor.iter().chain(&self.checkers)
    }

    /// Of all that its rulings depend on, beside the case.
    pub fn key(&self) -> Key {
        let keys = self.members().fold(Key::of("panel"), |key, member| {
            let rules = (member.title, member.checker.protocol, member.checker.limits);
            key.key(member.program.key()).setting(&rules)
        });
        keys.finish()
    }

    pub fn build(&self, judge: &Judge, problem: &Problem) -> Result<(), Setback> {
        self.members().try_for_each(|member| {
            let built = member.program.program(judge).map(drop);
            built.map_err(|setback| blame(problem, member.title, setback))
        })
    }
}

fn blame(problem: &Problem, title: &str, setback: Setback) -> Setback {
    setback.about(&format!("{}: {title}", problem.name))
}

/// Of the files of the problem's checkers and interactor, whatever their line ends. `None` if it
/// has none. Users keep it with their pins, so it must be the same in every release.
pub fn fingerprint(problem: &Problem) -> Option<String> {
    let checking = Some(&problem.checking).filter(|checking| checking.is_custom())?;
    let mut hasher = blake3::Hasher::new();
    for checker in checking.interactor.iter().chain(&checking.checkers) {
        let mut files = submission::read(&checker.location).ok()?.files;
        files.sort_by(|a, b| a.path.cmp(&b.path));
        for mut file in files {
            file.bytes.retain(|byte| *byte != b'\r');
            hasher.update(blake3::hash(&file.bytes).as_bytes());
        }
    }
    Some(hasher.finalize().to_hex()[..16].to_owned())
}

/// One worker's use of a panel that is built. It keeps their sandboxes from case to case.
pub struct Referee<'a> {
    problem: &'a Problem,
    interactor: Option<Desk<'a>>,
    checkers: Vec<Desk<'a>>,
}

impl<'a> Referee<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, panel: &'a Panel) -> Referee<'a> {
        let desk = |member| Desk::new(judge, member);
        Referee {
            problem,
            interactor: panel.interactor.as_ref().map(desk),
            checkers: panel.checkers.iter().map(desk).collect(),
        }
    }

    /// The first ruling that does not accept; else the last, with the remarks of all.
    pub fn check(&mut self, task: Task, output: &[u8]) -> Option<Ruling> {
        let papers = papers(self.problem, task);
        let mut accepted: Option<Ruling> = None;
        for desk in &mut self.checkers {
            let ruling = desk.check(&papers, output);
            let mut ruling = ruling.unwrap_or_else(|setback| desk.member.failed(&setback));
            if let Some(earlier) = accepted {
                ruling.remarks = joined(earlier.remarks, ruling.remarks);
            }
            if ruling.verdict != Verdict::Accepted {
                return Some(ruling);
            }
            accepted = Some(ruling);
        }
        accepted
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// The run's `stdout` is the file that a testlib interactor wrote.
    pub fn interact(&mut self, task: Task, solution: Party) -> Result<(Run, Interaction), Setback> {
        let none = || Setback::Judge("there is no interactor".to_owned());
        let desk = self.interactor.as_mut().ok_or_else(none)?;
        let (member, papers) = (desk.member, papers(self.problem, task));
        let (program, limits) = (member.program.program(desk.judge)?, member.checker.limits);
        let mut budget = runner::budget(&program, limits);
        // It may well log all that it hears.
        budget.output += 2 * solution.budget.output;
        budget.wall = budget.wall.max(solution.budget.wall);
        let (mut sandbox, call) = desk.set_for_interaction(&papers)?;
        let interactor = Party {
            sandbox: &mut sandbox,
            command: &call.command(&program),
            budget,
        };
        let lets_finish = |run: &Run| protocol::accepts(member.checker.protocol, run);
        let Dialogue {
            mut solution,
            interactor: run,
            interactor_left_first,
            transcript,
        } = converse(solution, interactor, lets_finish)?;
        let was_starved = run.ending.is_starved();
        let ended = Ended {
            run,
            program,
            limits,
        };
        let ruling = protocol::ruling(member, &ended, desk, &transcript);
        if member.checker.protocol == Protocol::Testlib {
            solution.stdout = desk.written_output();
        }
        desk.take_back(sandbox);
        let interaction = Interaction {
            left_first: interactor_left_first,
            ruling,
            was_starved,
            transcript,
        };
        Ok((solution, interaction))
    }
}

/// The input as a program reads it, and the answer as a program prints it.
fn papers<'t>(problem: &Problem, task: Task<'t>) -> Papers<'t> {
    let signature = problem.signature.as_ref();
    let answer = task
        .expected
        .map(|it| cases::answer_for_programs(signature, it));
    Papers {
        input: cases::text_for_programs(signature, task.input),
        answer: answer.unwrap_or_default(),
        args: &task.options.checker_args,
    }
}

/// Both messages of each kind, and the later score.
pub fn joined(earlier: Remarks, later: Remarks) -> Remarks {
    let both = |messages: [Option<String>; 2]| {
        let messages = messages.into_iter().flatten();
        messages.reduce(|first, second| format!("{first}\n{second}"))
    };
    Remarks {
        credit: later.credit.or(earlier.credit),
        judge_message: both([earlier.judge_message, later.judge_message]),
        team_message: both([earlier.team_message, later.team_message]),
    }
}

impl Member {
    fn failed(&self, setback: &Setback) -> Ruling {
        Ruling {
            verdict: Verdict::JudgeError,
            reason: Some(format!("{} {setback}", self.title)),
            remarks: Remarks::default(),
            has_hung: false,
        }
    }
}
