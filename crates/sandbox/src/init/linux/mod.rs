//! The two levels that confine.

mod landlock;
mod mount_points;
mod mounts;
mod namespaces;
mod seccomp;

pub(super) use self::{landlock::prepare as landlock, namespaces::enter as namespaces};

use crate::{MAX_TASKS, workspace::NOBODY};
use anyhow::{Context, Result};
use rustix::{
    process::{Gid, Uid, geteuid},
    thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid},
};
use std::fs;

const DEVICES: [&str; 3] = ["/dev/null", "/dev/random", "/dev/urandom"];
/// It can only be read, since a shared mapping of it is memory that no process is charged for.
const ZERO: &str = "/dev/zero";

/// The ranges of ids that exist where we run, from `uid_map` or `gid_map`, as start and count.
fn known_ids(map: &str) -> Vec<(u64, u64)> {
    let text = fs::read_to_string(format!("/proc/self/{map}"));
    // A kernel without user namespaces has no map, and every id.
    let text = text.unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().map(str::parse);
        Some((numbers.next()?.ok()?, numbers.nth(1)?.ok()?))
    };
    text.lines().filter_map(range).collect()
}

fn is_known(id: u32, map: &str) -> bool {
    let covers = |(start, count): &(u64, u64)| (*start..start + count).contains(&id.into());
    known_ids(map).iter().any(covers)
}

/// False for a root that is one in name only, as in a container with a single user.
fn can_change_user() -> bool {
    use rustix::thread::{CapabilitySet as Set, capabilities};
    let needed = Set::SETUID | Set::SETGID | Set::SETPCAP | Set::DAC_OVERRIDE | Set::KILL;
    geteuid().is_root()
        && capabilities(None).is_ok_and(|held| held.effective.contains(needed))
        && is_known(NOBODY, "uid_map")
        && is_known(NOBODY, "gid_map")
}

/// Room for a fork server and its waiting copies, which are not the solution's.
const MAX_SPARES: u64 = 8;

fn change_user(user: u32) -> Result<()> {
    let (user, group) = (Uid::from_raw(user), Gid::from_raw(NOBODY));
    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    set_thread_res_uid(user, user, user).context("giving up root")
}

/// The kernel's limit counts all tasks of a user. Where that is more than this sandbox, it must
/// leave room for the others, and is only a backstop behind the init's own count.
fn task_limit(user_is_ours_alone: bool) -> u64 {
    if user_is_ours_alone {
        return MAX_TASKS + MAX_SPARES;
    }
    let on_machine = || {
        let load = fs::read_to_string("/proc/loadavg").ok()?;
        load.split(['/', ' ']).nth(4)?.parse::<u64>().ok()
    };
    on_machine().unwrap_or(8192) + 2048
}
