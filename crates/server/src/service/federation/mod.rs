//! People who come from an LMS or a provider of sign-in, and the grades that go back.

mod identities;
mod launches;
mod passback;
mod platforms;
mod rosters;
mod sending;
mod sign_on;

pub use identities::SecondAccount;
pub use launches::{Launched, LoginRequest};
pub use passback::{ColumnDetail, ColumnSummary, Resend};
pub use platforms::LmsOverview;
pub use sign_on::{Admission, SignOnOverview};

use super::Result;
use crate::platform::{
    login::{Logins, Tickets},
    registration::ToolUrls,
    services::AccessTokens,
    verifying::Verifier,
};

/// What is kept in memory alone.
pub(super) struct Federation {
    urls: ToolUrls,
    logins: Logins,
    verifier: Verifier,
    tokens: AccessTokens,
    entries: Tickets<launches::Entry>,
    picks: Tickets<launches::Pick>,
}

impl Federation {
    /// `site` is where users reach the server.
    pub fn new(site: &str) -> Result<Federation> {
        Ok(Federation {
            urls: ToolUrls::at(site),
            logins: Logins::new()?,
            verifier: Verifier::default(),
            tokens: AccessTokens::default(),
            entries: Tickets::default(),
            picks: Tickets::default(),
        })
    }
}
