//! Running a solution without it counting.

use super::{
    Error, NewSubmission, Ran, Result, Service, Status, User,
    handed_in::{LARGEST_TEXT, check_size},
    no_such,
};
use crate::{
    hunt,
    model::StudentView,
    server::dispatch::{Answer, Task, Ticket},
};

#[derive(Clone, Debug)]
pub struct Try {
    pub id: i64,
    pub problem: String,
    pub status: Status,
    pub result: Option<TryResult>,
}

#[derive(Clone, Debug)]
pub enum TryResult {
    Samples(Box<StudentView>),
    Input(Box<Ran>),
    /// It does not compile, or could not be run.
    Failed(String),
}

impl Service {
    /// On `input`, or without one on the samples.
    pub fn start_try(&self, user: &User, new: NewSubmission, input: Option<String>) -> Result<i64> {
        let entry = self.entry(user, &new.problem)?;
        let source = self.source_of(&entry, new)?;
        let task = match input {
            None if entry.public.groups.is_empty() => {
                return Err(Error::Invalid("This problem has no samples.".to_owned()));
            }
            None => Task::Samples,
            Some(mut text) => {
                check_size("input", text.as_bytes(), LARGEST_TEXT)?;
                // A program that reads lines may not see one that has no end.
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                let unusable = |why| Error::Invalid(format!("The input cannot be used: {why}"));
                hunt::read_input(&entry.public, text.clone().into()).map_err(unusable)?;
                Task::Input(text)
            }
        };
        self.try_rate.spend(user.id, source.bytes.len())?;
        self.dispatch.start_try(user.id, entry.name(), source, task)
    }

    pub fn tried(&self, user: &User, id: i64) -> Result<Try> {
        let kept = self.dispatch.tried(id).filter(|kept| kept.user == user.id);
        let kept = kept.ok_or_else(|| no_such("try"))?;
        let result = kept.answer.map(|answer| match answer {
            Answer::Judged(record) => TryResult::Samples(Box::new(StudentView::of(&record))),
            Answer::Ran(ran) => TryResult::Input(ran),
            Answer::Failed(why) => TryResult::Failed(why),
        });
        Ok(Try {
            id,
            problem: kept.problem,
            status: match result {
                Some(_) => Status::Done,
                None => self.dispatch.status(Ticket::Try(id)),
            },
            result,
        })
    }
}
