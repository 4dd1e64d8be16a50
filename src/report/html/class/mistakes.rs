//! Students whose solutions fail in exactly the same way.

use super::{Directory, Work};
use crate::{
    model::{CaseRecord, ClassProblem, FailureRecord, Record, Value, Verdict},
    report::{
        html::{failure::FailingCase, tone_of},
        terminal::{counted, safe},
    },
};
use askama::Template;
use std::{cmp::Reverse, collections::BTreeMap};

const MOST_SHOWN: usize = 50;

#[derive(Template)]
#[template(path = "report/html/templates/class/mistakes.html")]
pub struct Mistakes<'a> {
    directory: &'a Directory<'a>,
    /// The most common first.
    shared: Vec<Mistake<'a>>,
    /// Students who fail a case and are in none of `shared`.
    others: Vec<&'a str>,
}

struct Mistake<'a> {
    /// There is at least one.
    works: Vec<Work<'a>>,
    /// The known solutions that make it too.
    known: Vec<&'a Record>,
    failing: Vec<&'a CaseRecord>,
}

/// Each failing case's id and verdict, with the wrong answer if it was one.
type Symptoms<'a> = Vec<(&'a str, Verdict, String)>;

impl<'a> Mistakes<'a> {
    pub fn of(problem: &'a ClassProblem, works: &[Work<'a>], directory: &'a Directory) -> Self {
        let failing = |record: &'a Record| -> Vec<&CaseRecord> {
            let failed = record.cases.iter().filter(|case| case.verdict.is_failure());
            let counted = failed.filter(|case| !problem.void.contains(&case.id));
            counted.collect()
        };
        let mut by_symptoms = BTreeMap::new();
        for work in works {
            let failing = failing(work.1);
            let entry = by_symptoms.entry(symptoms(&failing));
            let mistake = entry.or_insert_with(|| Mistake {
                works: Vec::new(),
                known: Vec::new(),
                failing,
            });
            mistake.works.push(*work);
        }
        by_symptoms.remove(&Symptoms::new());
        for known in &problem.known {
            if let Some(mistake) = by_symptoms.get_mut(&symptoms(&failing(known))) {
                mistake.known.push(known);
            }
        }
        let (mut shared, mut others): (Vec<_>, Vec<_>) =
            by_symptoms.into_values().partition(Mistake::is_telling);
        shared.sort_by_key(|it| (Reverse(it.works.len()), it.known.is_empty()));
        others.extend(shared.drain(MOST_SHOWN.min(shared.len())..));
        let others = others.iter().flat_map(|mistake| &mistake.works);
        let mut others: Vec<_> = others.map(|(student, _)| *student).collect();
        others.sort_unstable();
        Mistakes {
            directory,
            shared,
            others,
        }
    }
}

fn symptoms<'a>(failing: &[&'a CaseRecord]) -> Symptoms<'a> {
    let symptom = |case: &&'a CaseRecord| {
        let failure = case.failure.as_deref();
        let wrong = failure.filter(|_| case.verdict == Verdict::WrongAnswer);
        let answer = wrong.map(answer).unwrap_or_default();
        (&*case.id, case.verdict, answer)
    };
    failing.iter().map(symptom).collect()
}

/// Of an answer too large to keep, what there is: where it first differs.
fn answer(failure: &FailureRecord) -> String {
    match &failure.actual {
        Some(Value::Text(text)) => text.trim_end().to_owned(),
        Some(value) => value.to_string(),
        None => format!("{:?} {:?}", failure.diff, failure.message),
    }
}

impl Mistake<'_> {
    fn has_wrong_answers(&self) -> bool {
        let mut failing = self.failing.iter();
        failing.any(|case| case.verdict == Verdict::WrongAnswer)
    }

    /// Solutions that crash or time out on every case may do so for any reason.
    fn is_telling(&self) -> bool {
        let mut cases = self.works[0].1.cases.iter();
        let passes_some = cases.any(|case| case.verdict == Verdict::Accepted);
        self.works.len() + self.known.len() > 1 && (self.has_wrong_answers() || passes_some)
    }

    /// The names of the known solutions follow it. Without answers to compare, it claims less.
    fn headline(&self) -> String {
        let students = counted(self.works.len(), "student");
        let ending = if self.works.len() == 1 { "s" } else { "" };
        match (self.has_wrong_answers(), self.known.is_empty()) {
            (true, false) => format!("{students} fail{ending} exactly like"),
            (true, true) => format!("{students} give the same wrong answers"),
            (false, false) => format!("{students} fail{ending} the same cases as"),
            (false, true) => format!("{students} fail the same cases"),
        }
    }

    /// An explained one if there is any, and otherwise the smallest.
    fn example(&self) -> Option<FailingCase> {
        let rank = |case: &&&CaseRecord| {
            let failure = case.failure.as_ref();
            failure.map(|it| (it.explanation.is_some(), Reverse(it.input_size)))
        };
        let case = self.failing.iter().rev().max_by_key(rank)?;
        FailingCase::recorded(self.works[0].1.style, case)
    }
}
