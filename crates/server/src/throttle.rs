//! Limits on how often something may be done.

use super::error::{Error, Result};
use gavel_model::Bytes;
use std::{
    collections::HashMap,
    net::IpAddr,
    num::NonZeroU32,
    sync::Mutex,
    time::{Duration, Instant},
};

const SIZE_OF_ONE: Bytes = Bytes(256 << 10);
const MINUTE: Duration = Duration::from_secs(60);
const WINDOW: Duration = Duration::from_secs(5 * 60);

/// So many a minute for each user, all of which may come at once.
pub struct RateLimit {
    what: &'static str,
    per_minute: NonZeroU32,
    /// For each user, when they will have their whole allowance again.
    refilled: Mutex<HashMap<i64, Instant>>,
}

impl RateLimit {
    pub fn new(what: &'static str, per_minute: NonZeroU32) -> RateLimit {
        RateLimit {
            what,
            per_minute,
            refilled: Mutex::default(),
        }
    }

    /// A large source counts as several, so that nobody fills the disk quickly.
    pub fn spend(&self, user: i64, size: usize) -> Result<()> {
        self.spend_at(user, size, Instant::now())
    }

    fn spend_at(&self, user: i64, size: usize, now: Instant) -> Result<()> {
        let (what, limit) = (self.what, self.per_minute.get());
        let count = (size.div_ceil(SIZE_OF_ONE.0 as usize) as u32).clamp(1, limit);
        let mut all = super::lock(&self.refilled);
        let refilled = all.entry(user).or_insert(now);
        let after = now.max(*refilled) + MINUTE / limit * count;
        if after <= now + MINUTE {
            *refilled = after;
            return Ok(());
        }
        let weight = match count {
            1 => String::new(),
            _ => format!(", and each {SIZE_OF_ONE} of source counts as one"),
        };
        Err(Error::TooFast {
            reason: format!("The limit on {what} is {limit} a minute{weight}."),
            wait: after - (now + MINUTE),
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum LoginSource {
    /// Someone who guesses here does not lock the owner out elsewhere.
    AccountAt(blake3::Hash, IpAddr),
    Account(blake3::Hash),
    /// Generous, since a whole campus may have one address.
    Address(IpAddr),
}

impl LoginSource {
    fn all(name: &str, address: IpAddr) -> Vec<LoginSource> {
        let name = blake3::hash(name.to_lowercase().as_bytes());
        let mut sources = vec![
            LoginSource::AccountAt(name, address),
            LoginSource::Account(name),
        ];
        // That is a reverse proxy, and to refuse it would lock everybody out.
        if !address.is_loopback() {
            sources.push(LoginSource::Address(address));
        }
        sources
    }

    fn most_failures(&self) -> u32 {
        match self {
            LoginSource::AccountAt(..) => 10,
            LoginSource::Account(_) => 50,
            LoginSource::Address(_) => 500,
        }
    }
}

struct Failures {
    since: Instant,
    count: u32,
}

/// Wrong passwords. An attempt counts from its start, so that guesses sent at once gain nothing,
/// and is taken back if it succeeds, which a rate limiter cannot do.
#[derive(Default)]
pub struct LoginThrottle(Mutex<HashMap<LoginSource, Failures>>);

impl LoginThrottle {
    pub fn admit(&self, name: &str, address: IpAddr, now: Instant) -> Result<()> {
        let (mut failures, sources) = (super::lock(&self.0), LoginSource::all(name, address));
        failures.retain(|_, failures| now < failures.since + WINDOW);
        let wait = |source: &LoginSource| {
            let Failures { since, count } = failures.get(source)?;
            (*count >= source.most_failures()).then(|| *since + WINDOW - now)
        };
        if let Some(wait) = sources.iter().filter_map(wait).max() {
            let reason = "There have been too many wrong passwords.".to_owned();
            return Err(Error::TooFast { reason, wait });
        }
        for source in sources {
            let none = Failures {
                since: now,
                count: 0,
            };
            failures.entry(source).or_insert(none).count += 1;
        }
        Ok(())
    }

    pub fn forgive(&self, name: &str, address: IpAddr) {
        let mut failures = super::lock(&self.0);
        for source in LoginSource::all(name, address) {
            if let Some(failures) = failures.get_mut(&source) {
                failures.count = failures.count.saturating_sub(1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(last: u8) -> IpAddr {
        [192, 0, 2, last].into()
    }

    #[test]
    fn a_large_source_counts_as_several_but_can_always_be_sent() {
        let rate = RateLimit::new("submissions", NonZeroU32::new(5).unwrap());
        assert!(rate.spend(1, 2 << 20).is_ok() && rate.spend(2, 1 << 20).is_ok());
        let refusal = rate.spend(2, 1 << 20).unwrap_err().to_string();
        assert!(refusal.contains("each 256 KiB"), "{refusal}");
    }

    #[test]
    fn the_allowance_comes_back_evenly_and_is_never_saved_up() {
        let (rate, start) = (
            RateLimit::new("runs", NonZeroU32::new(6).unwrap()),
            Instant::now(),
        );
        let allowed_at = |seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..20).filter(|_| rate.spend_at(1, 0, now).is_ok()).count()
        };
        assert_eq!([0, 9, 10, 35, 3600].map(allowed_at), [6, 0, 1, 2, 6]);
    }

    #[test]
    fn guessing_is_stopped_for_a_while_but_not_the_owner_elsewhere() {
        let (login_throttle, now) = (LoginThrottle::default(), Instant::now());
        let admitted = |_: &u8| login_throttle.admit("Ada", address(1), now).is_ok();
        assert_eq!((0..20).filter(admitted).count(), 10);
        assert!(login_throttle.admit("ada", address(1), now).is_err());
        assert!(login_throttle.admit("ada", address(2), now).is_ok());
        assert!(
            login_throttle
                .admit("ada", address(1), now + WINDOW)
                .is_ok()
        );
    }

    #[test]
    fn many_addresses_share_one_allowance_for_an_account() {
        let (login_throttle, now) = (LoginThrottle::default(), Instant::now());
        let admitted = |last: &u8| login_throttle.admit("ada", address(*last), now).is_ok();
        assert_eq!((0..200).filter(admitted).count(), 50);
    }

    #[test]
    fn an_address_is_limited_unless_it_is_a_proxy_and_success_is_free() {
        let (login_throttle, now) = (LoginThrottle::default(), Instant::now());
        let admitted_of_600 = |from: IpAddr| {
            let admitted = |name: &u32| login_throttle.admit(&name.to_string(), from, now).is_ok();
            (0..600).filter(admitted).count()
        };
        for _ in 0..600 {
            login_throttle.admit("ada", address(1), now).unwrap();
            login_throttle.forgive("ada", address(1));
        }
        assert_eq!(admitted_of_600(address(1)), 500);
        assert_eq!(admitted_of_600([127, 0, 0, 1].into()), 600);
    }
}
