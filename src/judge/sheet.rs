//! One contestant's way through the cases: which are settled, and which to take next.

use super::cases::ReadyCase;
use crate::{
    cache::Key,
    model::{Answer, Cost, Failure, Outcome, Problem, Remarks, Scoring, Style, Value, Verdict},
};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, ptr};

/// What running one case came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    pub cost: Option<Cost>,
    pub warm: bool,
    pub failure: Option<Box<Failure>>,
    pub remarks: Remarks,
    pub wrong_signature: bool,
    /// Kept only for the reference.
    pub answer: Option<KeptAnswer>,
    #[serde(skip)]
    pub cached: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum KeptAnswer {
    Value(Value),
    Text(String),
    Bytes(Vec<u8>),
}

impl From<KeptAnswer> for Answer {
    fn from(kept: KeptAnswer) -> Answer {
        match kept {
            KeptAnswer::Value(value) => Answer::Value(value),
            KeptAnswer::Text(text) => Answer::Text(text.into_bytes()),
            KeptAnswer::Bytes(bytes) => Answer::Text(bytes),
        }
    }
}

/// What the cache holds of a contestant under one set of rules. It is one entry for all cases,
/// since a file for each would cost more than running a quick one.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub style: Option<Style>,
    pub notes: Vec<String>,
    pub repairs: Vec<String>,
    /// By the key of the input and its answer.
    pub marks: HashMap<Key, Mark>,
}

pub struct Sheet<'a> {
    problem: &'a Problem,
    pub marks: Vec<Option<Mark>>,
    next: usize,
    /// Whether the first failure in an all-or-nothing group skips the rest of it.
    skips: bool,
    /// The case before `next` that ended its group, if any has.
    stopped_at: Option<usize>,
    /// For a problem with a rubric: the cases that the failures so far have not ruled out.
    reachable: Vec<bool>,
}

/// A case without a mark gets the verdict `open`.
pub fn outcomes(marks: &[Option<Mark>], open: Verdict) -> Vec<Outcome> {
    let outcome = |mark: &Option<Mark>| match mark {
        Some(mark) => Outcome::new(mark.verdict, mark.remarks.credit),
        None => Outcome::new(open, None),
    };
    marks.iter().map(outcome).collect()
}

impl<'a> Sheet<'a> {
    pub fn new(problem: &'a Problem, marks: Vec<Option<Mark>>, skips: bool) -> Sheet<'a> {
        Sheet {
            problem,
            reachable: vec![true; marks.len()],
            marks,
            next: 0,
            skips,
            stopped_at: None,
        }
    }

    pub fn cases_left(&self) -> usize {
        self.marks.len() - self.next
    }

    /// Moves past the cases that need no running, and says which is next.
    pub fn peek(&mut self, cases: &[ReadyCase]) -> Option<usize> {
        while self.next < self.marks.len() {
            let is_skipped = self
                .stopped_at
                .is_some_and(|at| ptr::eq(cases[at].group, cases[self.next].group));
            if self.marks[self.next].is_none() && !is_skipped && self.reachable[self.next] {
                return Some(self.next);
            }
            self.notice_failure(cases, self.next);
            self.next += 1;
        }
        None
    }

    pub fn take(&mut self, cases: &[ReadyCase]) -> Option<usize> {
        self.peek(cases).inspect(|_| self.next += 1)
    }

    pub fn enter(&mut self, cases: &[ReadyCase], position: usize, mark: Mark) {
        self.marks[position] = Some(mark);
        self.notice_failure(cases, position);
    }

    pub fn give_up(&mut self) {
        self.next = self.marks.len();
    }

    fn notice_failure(&mut self, cases: &[ReadyCase], position: usize) {
        let has_failed = self.marks[position]
            .as_ref()
            .is_some_and(|mark| mark.verdict.is_failure());
        if !has_failed || !self.skips || !self.reachable[position] {
            return;
        }
        if self.problem.rubric.is_some() {
            let at_best = outcomes(&self.marks, Verdict::Accepted);
            self.reachable = self.problem.score(&at_best).reached;
        } else if cases[position].group.scoring == Scoring::All {
            self.stopped_at = self.stopped_at.max(Some(position));
        }
    }
}
