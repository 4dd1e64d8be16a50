//! What a comparison needs of the JSON that `judge` or `check` printed.

use crate::json::FORMAT;
use serde::Deserialize;
use std::{
    collections::HashMap,
    path::{Component, Path},
};

pub struct Baseline {
    pub problems: Vec<EarlierProblem>,
}

#[derive(Deserialize)]
pub struct EarlierProblem {
    #[serde(rename = "problem")]
    pub name: String,
    /// A faulty problem in a report of `check` has none.
    #[serde(default)]
    pub submissions: Vec<EarlierSubmission>,
}

#[derive(Deserialize)]
pub struct EarlierSubmission {
    pub id: String,
    pub verdict: String,
    pub cases: Vec<EarlierCase>,
}

#[derive(Deserialize)]
pub struct EarlierCase {
    pub id: String,
    pub verdict: String,
    #[serde(default)]
    pub warm: bool,
    pub cpu_ms: Option<f64>,
    pub reference_cpu_ms: Option<f64>,
}

/// Read first, to tell which command printed the file.
#[derive(Deserialize)]
struct ReportHeader {
    format: u32,
    error: Option<String>,
    problems: Option<serde::de::IgnoredAny>,
    submissions: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct EarlierCheck {
    problems: Vec<EarlierProblem>,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it is empty. A `>` to the same file empties it before gavel starts; use another name")]
    Empty,
    #[error("it is not what `gavel judge --json` or `gavel check --json` prints: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("its format is {0}, and this gavel reads format {FORMAT}")]
    Format(u32),
    #[error("the run that printed it failed: {0}")]
    Failed(String),
    #[error("it holds no results; make it with `gavel judge --json` or `gavel check --json`")]
    NoResults,
}

impl Baseline {
    pub fn parse(bytes: &[u8]) -> Result<Baseline, BaselineError> {
        // PowerShell's `>` writes UTF-16, and editors add byte order marks.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim().is_empty() {
            return Err(BaselineError::Empty);
        }
        let problems = match serde_json::from_str::<ReportHeader>(&text)? {
            ReportHeader { format, .. } if format != FORMAT => {
                return Err(BaselineError::Format(format));
            }
            outline if outline.problems.is_some() => {
                serde_json::from_str::<EarlierCheck>(&text)?.problems
            }
            outline if outline.submissions.is_some() => vec![serde_json::from_str(&text)?],
            outline => {
                return Err(outline
                    .error
                    .map_or(BaselineError::NoResults, BaselineError::Failed));
            }
        };
        match problems.iter().all(|one| one.submissions.is_empty()) {
            true => Err(BaselineError::NoResults),
            false => Ok(Baseline { problems }),
        }
    }

    pub fn problem(&self, name: &str) -> Option<&EarlierProblem> {
        self.problems.iter().find(|problem| problem.name == name)
    }
}

impl EarlierProblem {
    pub fn submission(&self, id: &str) -> Option<&EarlierSubmission> {
        let mut all = self.submissions.iter();
        let spelled_alike = all.clone().find(|earlier| earlier.id == id);
        spelled_alike.or_else(|| all.find(|earlier| earlier.has_id(id)))
    }
}

impl EarlierSubmission {
    /// `./my.py` is `my.py`.
    pub fn has_id(&self, id: &str) -> bool {
        let [own, other] = [self.id.as_str(), id].map(|id| {
            let parts = Path::new(id).components();
            parts.filter(|part| *part != Component::CurDir)
        });
        own.eq(other)
    }

    pub fn cases_by_id(&self) -> HashMap<&str, &EarlierCase> {
        self.cases.iter().map(|case| (&*case.id, case)).collect()
    }
}
