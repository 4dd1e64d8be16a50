//! From a sheet of marks to a submission's result.

use super::{
    Entrant,
    cases::ReadyCase,
    contestant::{Cause, Obstacle},
    reference::Expected,
    sheet::{Mark, outcomes},
};
use crate::{
    language::BuildError,
    model::{
        CaseResult, Failure, Fit, Location, Problem, Scorecard, Skip, SubmissionResult, Verdict,
    },
};

pub struct Scorer<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [ReadyCase<'a>],
    /// Empty where the answers could not be had.
    pub expected: &'a [Expected],
    pub skips: bool,
}

impl Scorer<'_> {
    pub fn marked(
        &self,
        entrant: &Entrant,
        language: Option<&str>,
        marks: Vec<Option<Mark>>,
        verdict: Option<Verdict>,
    ) -> SubmissionResult {
        let (cases, card) = self.scored(marks, self.skips && !entrant.needs_every_case());
        let verdict = verdict.unwrap_or(card.verdict);
        let (expected_verdict, fit) = fit(entrant, verdict, &cases, &card);
        let fault = cases
            .iter()
            .find(|case| case.verdict == Verdict::JudgeError);
        SubmissionResult {
            id: entrant.id.clone(),
            name: name_of(entrant),
            language: language.map(String::from),
            style: None,
            verdict,
            expected_verdict,
            fit,
            skip: None,
            limits: self.problem.limits_for(language),
            message: fault.and_then(|case| case.failure.as_ref()?.reason.clone()),
            notes: Vec::new(),
            repairs: Vec::new(),
            compiler_stopped: false,
            points: card.score,
            max_points: card.max_score,
            groups: card.groups,
            cases,
        }
    }

    fn scored(&self, mut marks: Vec<Option<Mark>>, skips: bool) -> (Vec<CaseResult>, Scorecard) {
        marks.resize(self.cases.len(), None);
        let score = |marks: &[Option<Mark>]| self.problem.score(&outcomes(marks, Verdict::Skipped));
        let mut card = score(&marks);
        if skips && card.reached.contains(&false) {
            // A fault that ended the judging stands, or the cases that it left out would score 0.
            let mut all = marks.iter().zip(&card.reached);
            let has_gap = all.any(|(mark, is_reached)| *is_reached && mark.is_none());
            // Even a case that had already finished, so that timing never shows in a report.
            for (mark, _) in marks.iter_mut().zip(&card.reached).filter(|(_, it)| !**it) {
                mark.take_if(|mark| !has_gap || mark.verdict != Verdict::JudgeError);
            }
            card = score(&marks);
        }
        let marked = self.cases.iter().zip(marks).enumerate();
        let cases = marked.map(|(position, (case, mark))| self.case_result(case, position, mark));
        let mut cases: Vec<_> = cases.collect();
        if let Some(fault) = &card.fault {
            cases[fault.case].verdict = Verdict::JudgeError;
            cases[fault.case].failure = Some(Box::new(Failure {
                reason: Some(fault.reason.clone()),
                ..Failure::default()
            }));
        }
        (cases, card)
    }

    pub fn blocked(&self, entrant: &Entrant, obstacle: Obstacle) -> SubmissionResult {
        let language = match &obstacle.cause {
            Cause::Foreign(name) => Some(name.clone()),
            _ => obstacle.language.map(|language| language.name.clone()),
        };
        let compiler_stopped = matches!(obstacle.cause, Cause::Build(BuildError::TimedOut(_)));
        let (verdict, skip, message, notes) = match obstacle.cause {
            Cause::Foreign(name) => {
                let why = format!("gavel has no language for {name}");
                (Verdict::Skipped, Some(Skip::NoToolchain), why, Vec::new())
            }
            Cause::Unreadable(why) => (Verdict::Skipped, Some(Skip::Unreadable), why, Vec::new()),
            Cause::Build(BuildError::Rejected { message, notes }) => {
                (Verdict::CompileError, None, message, notes)
            }
            Cause::Build(BuildError::TimedOut(why)) => {
                (Verdict::CompileError, None, why, Vec::new())
            }
            Cause::Build(BuildError::NoToolchain(why)) if entrant.is_known => {
                (Verdict::Skipped, Some(Skip::NoToolchain), why, Vec::new())
            }
            Cause::Build(BuildError::NoToolchain(why) | BuildError::Judge(why)) => {
                (Verdict::JudgeError, None, why, Vec::new())
            }
        };
        SubmissionResult {
            style: obstacle.style,
            skip,
            message: Some(message),
            notes,
            compiler_stopped,
            ..self.marked(entrant, language.as_deref(), Vec::new(), Some(verdict))
        }
    }

    fn case_result(&self, case: &ReadyCase, position: usize, mark: Option<Mark>) -> CaseResult {
        let has = |quality: fn(&Mark) -> bool| mark.as_ref().is_some_and(quality);
        CaseResult {
            id: case.case.id.clone(),
            hidden: case.group.hidden,
            input: case.input.clone(),
            hint: case
                .case
                .hint
                .clone()
                .filter(|_| has(|mark| mark.verdict.is_failure())),
            verdict: mark.as_ref().map_or(Verdict::Skipped, |mark| mark.verdict),
            cached: has(|mark| mark.cached),
            warm: has(|mark| mark.warm),
            cost: mark.as_ref().and_then(|mark| mark.cost),
            reference_cpu: self
                .expected
                .get(position)
                .and_then(|expected| expected.reference_cpu),
            remarks: mark
                .as_ref()
                .map(|mark| mark.remarks.clone())
                .unwrap_or_default(),
            failure: mark.and_then(|mark| mark.failure),
        }
    }
}

/// With the verdict to show as the expected one.
fn fit(
    entrant: &Entrant,
    verdict: Verdict,
    cases: &[CaseResult],
    card: &Scorecard,
) -> (Verdict, Fit) {
    let expected = entrant.expected;
    let is_short = verdict == Verdict::Accepted && card.score < card.max_score;
    match &entrant.terms {
        _ if matches!(verdict, Verdict::JudgeError | Verdict::Skipped) => {
            (expected, Fit::ByVerdict)
        }
        Some(terms) => {
            let fit = terms.fit(verdict, cases, card);
            let has_it = expected.is_failure() && cases.iter().any(|it| it.verdict == expected);
            let is_unmet = matches!(fit, Fit::Unmet(_));
            (
                if has_it || is_unmet {
                    expected
                } else {
                    verdict
                },
                fit,
            )
        }
        None if entrant.is_known && expected == verdict && is_short => {
            let (score, most) = (card.score, card.max_score);
            (
                expected,
                Fit::Unmet(format!("it scores only {score} of {most}")),
            )
        }
        None => (expected, Fit::ByVerdict),
    }
}

impl Entrant {
    pub(super) fn needs_every_case(&self) -> bool {
        self.terms.as_ref().is_some_and(|it| it.need_every_case())
    }
}

fn name_of(entrant: &Entrant) -> String {
    match &entrant.location {
        Location::Memory(saved) => saved.name.clone(),
        Location::Disk(path) => path.file_name().map_or(entrant.id.clone(), |name| {
            name.to_string_lossy().into_owned()
        }),
    }
}
