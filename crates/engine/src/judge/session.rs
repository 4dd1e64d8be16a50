//! One call to judge: the reference first, then every submission, with builds overlapping both.

use super::{
    EventListener, Judge, JudgeError, SubmissionSpec,
    cases::{self, ReadyCase},
    checking::Checkers,
    job::{FinishedJob, Job},
    prepared_submission::{PrepareError, PrepareErrorKind, PreparedSubmission},
    reference::{self, AnswerKey, Expected},
    schedule::{self, Jobs},
    score::Scorer,
};
use gavel_language::{BuildCandidates, BuildError, Language, Variant, submission::Submission};
use gavel_model::{Event, Location, Problem, SubmissionResult};
use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

const REFERENCE: usize = 0;

type Answers = OnceLock<Result<Vec<Expected>, JudgeError>>;

#[derive(Default)]
enum Stage<'a> {
    #[default]
    Waiting,
    Blocked(PrepareError),
    Read(PreparedSubmission),
    Running(Arc<Job<'a>>),
    Done(SubmissionResult),
}

struct JudgeSession<'a> {
    judge: &'a Judge,
    /// The same, but it skips no case.
    thorough: &'a Judge,
    problem: &'a Problem,
    cases: &'a [ReadyCase<'a>],
    checkers: &'a Checkers,
    /// The reference, if there is one, and then the submissions.
    specs: Vec<Option<&'a SubmissionSpec>>,
    stages: Vec<Mutex<Stage<'a>>>,
    answers: &'a Answers,
    reference_skipped: OnceLock<String>,
    listener: EventListener<'a>,
}

pub fn judge_all(
    judge: &Judge,
    problem: &Problem,
    specs: &[SubmissionSpec],
    listener: EventListener,
) -> (Vec<SubmissionResult>, Result<AnswerKey, JudgeError>) {
    let answers = Answers::new();
    let cases = cases::resolve(judge, problem).unwrap_or_else(|judge_error| {
        answers.get_or_init(|| Err(judge_error));
        Vec::new()
    });
    let checkers = Checkers::read(judge, problem).unwrap_or_else(|judge_error| {
        answers.get_or_init(|| Err(judge_error));
        Checkers::default()
    });
    if let Some(stale) = reference::stale_pin(problem, &cases) {
        listener(Event::Warning(stale));
    }
    let reference = problem
        .reference
        .as_ref()
        .map(SubmissionSpec::of_the_problem);
    let specs: Vec<_> = [reference.as_ref()]
        .into_iter()
        .chain(specs.iter().map(Some))
        .collect();
    let thorough = judge.adjusted(|settings| settings.runs_all = true);
    let session = JudgeSession {
        judge,
        thorough: &thorough,
        problem,
        cases: &cases,
        checkers: &checkers,
        stages: specs.iter().map(|_| Mutex::default()).collect(),
        specs,
        answers: &answers,
        reference_skipped: OnceLock::new(),
        listener,
    };
    listener(Event::Planned {
        submissions: session.specs.len(),
        cases: cases.len(),
    });
    // Before the others start, so that they need no build if the cache has their results too.
    session.read(REFERENCE);
    if session
        .job(REFERENCE)
        .is_none_or(|job| job.cases_left() == 0)
    {
        session.finish(REFERENCE);
    }
    schedule::run_all(&session, session.specs.len(), judge.settings.jobs);

    let result = |position| match std::mem::take(&mut *session.stage(position)) {
        Stage::Done(result) => Some(result),
        _ => None,
    };
    let results = (0..session.specs.len()).filter_map(result).collect();
    let skipped = session.reference_skipped.get().cloned();
    drop(session);
    let unfinished = || Err(JudgeError::Judge("the reference did not finish".to_owned()));
    let expected = answers.into_inner().unwrap_or_else(unfinished);
    (
        results,
        expected.map(|expected| AnswerKey::new(problem, &cases, expected, skipped)),
    )
}

impl<'a> JudgeSession<'a> {
    fn stage(&self, position: usize) -> MutexGuard<'_, Stage<'a>> {
        self.stages[position]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn is_pointless(&self) -> bool {
        matches!(self.answers.get(), Some(Err(_))) || self.judge.workspace.cancel().is_cancelled()
    }

    fn read(&self, position: usize) {
        if let Some(spec) = self.specs[position].filter(|_| !self.is_pointless()) {
            let prepared = PreparedSubmission::admitted(self.judge, self.problem, spec);
            let prepared = match self.judge.debugs && position != REFERENCE {
                true => prepared.map(PreparedSubmission::for_debugging),
                false => prepared,
            };
            *self.stage(position) = prepared.map_or_else(Stage::Blocked, Stage::Read);
        }
    }

    /// `None` until the answers that it is compared with are known.
    fn job(&self, position: usize) -> Option<Arc<Job<'a>>> {
        let mut stage = self.stage(position);
        let targets = || -> Option<Vec<_>> {
            if position == REFERENCE {
                let target = |case: &'a ReadyCase| {
                    let expected = case.written_answer();
                    (expected, reference::key_of(case, expected))
                };
                return Some(self.cases.iter().map(target).collect());
            }
            let answers = self.answers.get()?.as_ref().ok()?;
            Some(
                answers
                    .iter()
                    .map(|expected| (Some(&expected.answer), expected.key))
                    .collect(),
            )
        };
        if matches!(*stage, Stage::Read(_))
            && let Some(targets) = targets()
            && let Stage::Read(prepared) = std::mem::take(&mut *stage)
        {
            let runs_all = self.specs[position].is_some_and(SubmissionSpec::needs_every_case);
            let job = Job::new(
                if runs_all { self.thorough } else { self.judge },
                self.problem,
                self.cases,
                self.checkers,
                prepared,
                targets,
                position == REFERENCE,
            );
            *stage = Stage::Running(Arc::new(job));
        }
        match &*stage {
            Stage::Running(job) => Some(job.clone()),
            _ => None,
        }
    }

    /// Guesses the language by the file's name alone, which is enough to schedule by.
    fn likely_language(&self, position: usize) -> Option<&'a Arc<Language>> {
        let name = match &self.specs[position]?.location {
            Location::Disk(path) => path,
            Location::Memory(saved) => Path::new(&saved.name),
        };
        self.judge
            .languages
            .with_extension(name.extension()?.to_str()?)
    }

    fn finish_reference(&self, stage: Stage) -> Result<Vec<Expected>, JudgeError> {
        self.checkers.build(self.judge, self.problem)?;
        let blame = |judge_error: JudgeError| {
            judge_error.about(&format!("{}: the reference", self.problem.name))
        };
        let is_spare = self
            .cases
            .iter()
            .all(|case| case.written_answer().is_some());
        let case_runs = match stage {
            Stage::Running(job) => match Arc::into_inner(job).map(Job::finish) {
                Some((_, outcome)) => outcome.map_err(|error| blame(error.into()))?.case_runs,
                None => return Err(JudgeError::Judge("the reference did not finish".to_owned())),
            },
            Stage::Blocked(PrepareError {
                cause: PrepareErrorKind::Build(BuildError::NoToolchain(why)),
                ..
            }) if is_spare => {
                // Pins are there for just such a machine.
                if self.problem.pins.is_none() {
                    (self.listener)(Event::Warning(format!("the reference was not run: {why}")));
                }
                self.reference_skipped.get_or_init(|| why);
                vec![None; self.cases.len()]
            }
            Stage::Blocked(prepare_error) => return Err(blame(prepare_error.cause.into())),
            _ => vec![None; self.cases.len()],
        };
        let mut case_runs = case_runs;
        for (case_run, case) in case_runs.iter_mut().zip(self.cases) {
            case_run.take_if(|it| {
                reference::is_excused(self.problem, case.written_answer().is_some(), &it.result)
            });
        }
        reference::expected_answers(self.cases, case_runs)
    }

    fn finish_spec(&self, spec: &SubmissionSpec, stage: Stage) -> SubmissionResult {
        let answers = self
            .answers
            .get()
            .and_then(|answers| answers.as_deref().ok());
        let scorer = Scorer {
            problem: self.problem,
            cases: self.cases,
            expected: answers.unwrap_or_default(),
            skips: !self.judge.settings.runs_all,
        };
        let job = match stage {
            Stage::Blocked(prepare_error) => return scorer.blocked(spec, prepare_error),
            Stage::Running(job) => Arc::into_inner(job),
            _ => None,
        };
        let Some((prepared, outcome)) = job.map(Job::finish) else {
            let cause = match self.answers.get() {
                Some(Err(judge_error)) => judge_error.to_string(),
                _ => "it was not run".to_owned(),
            };
            let cause = PrepareErrorKind::Build(BuildError::Judge(cause));
            return scorer.blocked(
                spec,
                PrepareError {
                    cause,
                    language: None,
                    style: None,
                },
            );
        };
        let FinishedJob {
            case_runs,
            style,
            notes,
            repairs,
        } = match outcome {
            Ok(finished) => finished,
            Err(error) => return scorer.blocked(spec, prepared.prepare_error(error)),
        };
        let has_wrong_signature = case_runs
            .iter()
            .flatten()
            .any(|case_run| case_run.wrong_signature);
        let language = prepared.language().map(|language| language.name.as_str());
        let mut case_runs = case_runs;
        let is_adopted = self.problem.adopted.contains(&spec.id);
        for (case_run, ready) in case_runs.iter_mut().zip(self.cases) {
            let Some(result) = case_run
                .as_mut()
                .map(|it| &mut it.result)
                .filter(|_| !spec.is_own)
            else {
                continue;
            };
            if !is_adopted || ready.pin.is_none() {
                super::doubts::apply(result, self.problem, ready.case.is_drawn);
            } else if ready.case.is_drawn {
                super::doubts::note_on_change(result, self.problem);
            }
        }
        let mut result = scorer.scored_result(spec, language, case_runs, None);
        (result.style, result.notes, result.repairs) = (style, notes, repairs);
        result.limits = prepared.limits(self.problem);
        let code = super::advice::Code::new(prepared.code());
        for (case, ready) in result.cases.iter_mut().zip(self.cases) {
            super::advice::add(case, self.problem, &ready.case.options, language, &code);
        }
        if self.judge.debugs {
            let note = match prepared
                .language()
                .is_some_and(|it| it.variant == Variant::Debug)
            {
                true => "--debug adds checks and raises the limits, so its verdict may differ",
                false => "--debug has no checks to add in this language",
            };
            result.notes.push(note.to_owned());
        }
        if let Submission::Source(source) = &prepared.submission
            && has_wrong_signature
        {
            result
                .message
                .get_or_insert_with(|| source.wrong_signature());
        }
        result
    }
}

impl Jobs for JudgeSession<'_> {
    fn would_wait_for(&self, job: usize, other: usize) -> bool {
        let both = self.likely_language(job).zip(self.likely_language(other));
        self.problem.layout().is_none()
            && both.is_some_and(|(own, theirs)| {
                own.name == theirs.name && self.judge.builder.builds_one_at_a_time(own)
            })
    }

    fn prepare(&self, position: usize) {
        if position != REFERENCE {
            self.read(position);
        }
        let build = |prepared: &PreparedSubmission| {
            let name = self.specs[position].map(|spec| spec.id.clone());
            (self.listener)(Event::Building {
                name: name.unwrap_or_default(),
            });
            if self.problem.suite().is_none() {
                let _ = prepared.program(self.judge);
            }
        };
        match self.job(position) {
            Some(job) if job.cases_left() > 0 => build(&job.prepared),
            Some(_) => {}
            None => {
                if let Stage::Read(prepared) = &*self.stage(position) {
                    build(prepared);
                }
            }
        }
    }

    fn may_run(&self, position: usize) -> bool {
        position == REFERENCE || self.answers.get().is_some()
    }

    fn run(&self, position: usize) {
        if let Some(job) = self.job(position) {
            job.run(|case, verdict| {
                (self.listener)(Event::CaseJudged {
                    submission: position,
                    case,
                    verdict,
                });
                let cases_left = job.cases_left();
                (self.listener)(Event::Progress {
                    submission: position,
                    cases_left,
                });
            });
        }
    }

    fn has_cases_to_share(&self, position: usize) -> bool {
        // One run of a framework gives all of a suite's results.
        self.problem.suite().is_none() && self.job(position).is_some_and(|job| job.cases_left() > 1)
    }

    fn finish(&self, position: usize) {
        let stage = std::mem::take(&mut *self.stage(position));
        match self.specs[position] {
            Some(spec) if position != REFERENCE => {
                *self.stage(position) = Stage::Done(self.finish_spec(spec, stage));
            }
            _ => drop(self.answers.get_or_init(|| self.finish_reference(stage))),
        }
        (self.listener)(Event::Progress {
            submission: position,
            cases_left: 0,
        });
    }
}
