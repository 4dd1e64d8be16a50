//! From a class's work to its grades: assignments, rosters, downloads, policy and exports.

mod assignment;
mod directory;
mod download;
pub mod export;
mod folder;
mod gather;
mod matching;
mod moment;
mod moves;
pub mod names;
mod policy;
mod repairs;
mod results;
mod review;
mod roster;
pub mod similarity;

pub use assignment::{Assignment, AttemptTime, Counts, Repairs, shape::AssignmentFile};
pub use directory::Directory;
pub use folder::{Folder, RESULTS};
pub use gather::{Course, Dossier, Gathered};
pub use moment::Moment;
pub use moves::Snapshot;
pub use policy::{Attempt, Doubt, Entry, Outcome, grade};
pub use results::{Piece, Results, Update, scoring_key};
pub use review::flag_unpassed_cases;
pub use roster::{Platform, Roster};

/// Grades are kept to the hundredths that gradebooks show, so that a row adds up as it is read.
pub fn rounded(points: f64) -> f64 {
    // The first step makes 1.005, which a float holds as slightly less, a true half.
    ((points * 1e8).round() / 1e6).round() / 100.0 + 0.0
}
