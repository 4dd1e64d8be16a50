//! Keeps the calling thread, and all that it starts, on one core. Only Linux can.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Dropping it gives the thread its cores back.
pub struct Pinned(#[cfg(target_os = "linux")] CpuSet);

#[cfg(target_os = "linux")]
pub fn allowed_cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU)
        .filter(|core| allowed.is_set(*core))
        .collect()
}

#[cfg(not(target_os = "linux"))]
pub fn allowed_cores() -> Vec<usize> {
    Vec::new()
}

impl Pinned {
    #[cfg(target_os = "linux")]
    pub fn to(core: usize) -> Option<Pinned> {
        let (earlier, mut only) = (sched_getaffinity(None).ok()?, CpuSet::new());
        only.set(core);
        sched_setaffinity(None, &only).ok()?;
        Some(Pinned(earlier))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn to(_: usize) -> Option<Pinned> {
        None
    }
}

#[cfg(target_os = "linux")]
impl Drop for Pinned {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.0);
    }
}
