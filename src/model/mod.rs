//! Plain data that every other part shares.

mod audit;
mod change;
mod checking;
mod class;
mod event;
mod hunt;
mod limits;
mod pins;
mod problem;
mod provisions;
mod record;
mod result;
mod rubric;
mod saved;
mod scoring;
mod signature;
mod similarity;
mod student_view;
mod terms;
mod timing;
mod value;
mod verdict;
mod visible;

pub use audit::{Audit, Finding, Severity, Topic};
pub use change::{Change, Slowdown};
pub use checking::{CaseOptions, Checker, Checking, Credit, Protocol, Remarks};
pub use class::{
    Attention, ClassProblem, Feedback, FileFate, GradedClass, GradedStudent, GradedWork, Grading,
    Move, ProblemFeedback, Solution, Standing, Student,
};
pub use event::Event;
pub use hunt::{Found, Mutated, Mutation, Stressed, Subject, Survivor, Tally, Tried};
pub use limits::{Bytes, Limits};
pub use pins::{Pin, Pins};
pub use problem::{
    Answer, Case, CaseInput, Compare, Depth, Environment, Group, Input, KattisFlags, KnownSolution,
    Mode, Problem, Scoring, StoredInput,
};
pub use provisions::{InputValidator, Margins, Provisions, ValidatorArgs};
pub use record::{CaseRecord, Diff, FailureRecord, GroupRecord, NamedInput, Record, milliseconds};
pub use result::{
    CaseResult, Cost, DiffLine, Failure, Fit, GroupScore, Report, Side, Skip, Style,
    SubmissionResult,
};
pub use rubric::{Combine, Crediting, Earned, Member, Passing, Rubric, Worth};
pub use saved::{Location, Saved, SavedFile};
pub use scoring::{Outcome, Scorecard};
pub use signature::{Bounds, Constraints, Param, Range, Returns, Signature};
pub use similarity::{Lead, MarkedFile, MarkedWork, Similarity};
pub use student_view::{SeenCase, StudentView};
pub use terms::{Demand, DemandKind, Terms};
pub use timing::{Derivation, Pacer, TimeSource};
pub use value::{Type, Value};
pub use verdict::Verdict;
pub use visible::{readable, visible};
