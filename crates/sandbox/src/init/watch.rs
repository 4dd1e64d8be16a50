//! Follows one piece of work until it ends or passes its limits.

use super::{
    Init,
    meter::{Meter, kills_for_memory},
    starvation::{Sleep, Starvation},
};
use crate::{
    MAX_TASKS, Resource, ResourceLimits, Termination, Usage,
    channel::{self, InitReply, Request, RunOutcome},
};
use anyhow::{Result, bail};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::Pid,
};
use std::{
    io::Read,
    time::{Duration, Instant},
};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);
const SAMPLES_BETWEEN_SLOW_CHECKS: u32 = 4;
const FLUSH_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct WatchedProcess {
    pub pid: Pid,
    started: Instant,
    /// It pauses rather than ends, and has used CPU time before now.
    is_resident: bool,
}

impl WatchedProcess {
    pub fn new(pid: Pid) -> WatchedProcess {
        WatchedProcess {
            pid,
            started: Instant::now(),
            is_resident: false,
        }
    }

    pub fn since(self, started: Instant) -> WatchedProcess {
        WatchedProcess { started, ..self }
    }

    pub fn resident(self) -> WatchedProcess {
        WatchedProcess {
            is_resident: true,
            ..self
        }
    }
}

impl Init {
    pub(super) fn watch(
        &mut self,
        target: WatchedProcess,
        mut budget: ResourceLimits,
    ) -> Result<RunOutcome> {
        let earlier_cpu = match target.is_resident {
            true => self.tree.resident_cpu,
            false => Duration::ZERO,
        };
        budget.cpu += earlier_cpu;
        let mut meter = Meter::default();
        let mut termination = self.follow(target, budget, &mut meter)?;
        let wall = target.started.elapsed();
        if matches!(
            termination,
            Termination::Exceeded(Resource::Cpu | Resource::Wall { .. })
        ) && !target.is_resident
        {
            self.let_it_flush(target.pid, &mut meter)?;
        }

        if target.is_resident {
            meter.sample(&self.measured(target), budget.memory);
            self.tree.resident_cpu = meter.cpu();
        }
        let runtime = self.tree.runtime();
        // The scratch folder is never emptied under a runtime that has run untrusted code.
        let keeps_resident = self.tree.resident().is_some()
            && !matches!(termination, Termination::Exceeded(_))
            && self.tree.members().iter().all(|pid| runtime.contains(pid))
            && (!target.is_resident || self.scratch.is_empty());
        if !keeps_resident {
            for reaped in self.tree.kill_all() {
                if target.is_resident || !runtime.contains(&reaped.pid) {
                    meter.add_reaped(&reaped);
                }
            }
        }
        if self.scratch.is_full(&[]) || termination == Termination::Signaled(libc::SIGXFSZ) {
            termination = Termination::Exceeded(Resource::Disk);
        }
        if meter.memory() <= budget.memory {
            self.rule_out_the_machine(termination)?;
        }
        let is_still_running = keeps_resident && target.is_resident;
        if !is_still_running && !self.scratch.is_empty() {
            self.scratch.empty()?;
        }
        Ok(RunOutcome {
            termination,
            usage: Usage {
                cpu: meter.cpu().saturating_sub(earlier_cpu),
                wall,
                memory: meter.memory(),
                printed: 0,
            },
            resident_alive: keeps_resident,
        })
    }

    /// Our support code answers this signal by writing out what the program has printed.
    fn let_it_flush(&mut self, pid: Pid, meter: &mut Meter) -> Result<()> {
        let _ = rustix::process::kill_process(pid, rustix::process::Signal::XCPU);
        let deadline = Instant::now() + FLUSH_TIME;
        while Instant::now() < deadline {
            let has_request = self.sleep_until(deadline)?;
            while let Some(reaped) = self.tree.reap() {
                meter.add_reaped(&reaped);
                if reaped.pid == pid {
                    return Ok(());
                }
            }
            if has_request {
                break;
            }
        }
        Ok(())
    }

    /// A failure that a shortage outside the sandbox may have caused is not the program's.
    fn rule_out_the_machine(&self, termination: Termination) -> Result<()> {
        match termination {
            Termination::Exited(0) | Termination::Exceeded(_) => Ok(()),
            Termination::Signaled(libc::SIGKILL) if kills_for_memory() > self.earlier_kills => {
                bail!("the machine ran out of memory; try fewer --jobs")
            }
            _ if self.scratch.disk_has_run_out() => {
                bail!("the disk that holds the temporary folder is full (set TMPDIR)")
            }
            _ => Ok(()),
        }
    }

    fn follow(
        &mut self,
        target: WatchedProcess,
        budget: ResourceLimits,
        meter: &mut Meter,
    ) -> Result<Termination> {
        let mut next_sample = target.started + SAMPLE_INTERVAL;
        let mut samples = 0;
        let mut starvation = Starvation::default();
        let mut sleep: Option<Sleep> = None;
        // An extension is for time in which it could not run anyway.
        let (quarter, mut extension) = (budget.wall / 4, Duration::ZERO);
        loop {
            let mut is_asked = false;
            if self.sleep_until(next_sample)? {
                match channel::receive(&self.socket)?.0 {
                    Request::Pause(status) => return Ok(Termination::Exited(status.into())),
                    Request::Flooded => return Ok(Termination::Exceeded(Resource::Output)),
                    Request::Extend(time) => extension += time,
                    Request::ReportActivity => is_asked = true,
                    Request::ReportSleep => sleep = Some(Sleep::default()),
                    other => bail!("a request out of turn: {other:?}"),
                }
            }
            while let Some(reaped) = self.tree.reap() {
                meter.add_reaped(&reaped);
                if reaped.pid == target.pid {
                    return Ok(reaped.termination);
                }
            }
            if is_asked {
                let activity = starvation.activity(&self.measured(target), meter.cpu());
                channel::send(&self.socket, &InitReply::Activity(activity), &[])?;
            }
            if Instant::now() < next_sample {
                continue;
            }
            let members = self.measured(target);
            samples += 1;
            if samples % SAMPLES_BETWEEN_SLOW_CHECKS == 0 {
                meter.kernel_memory = super::kernel_memory::held_by(&members);
            }
            meter.sample(&members, budget.memory);
            let elapsed = target.started.elapsed();
            if let Some(is_asleep) = sleep
                .as_mut()
                .and_then(|it| it.change(&members, elapsed, meter.cpu()))
            {
                channel::send(&self.socket, &InitReply::Asleep(is_asleep), &[])?;
            }
            // Reading every thread is slow, and most runs end before it could matter.
            if target.started.elapsed() > quarter {
                starvation.sample(&members, target.started.elapsed(), meter.cpu());
            }
            let passed = if meter.memory() > budget.memory {
                Resource::Memory
            } else if meter.cpu() > budget.cpu {
                Resource::Cpu
            } else if meter.tasks > MAX_TASKS {
                Resource::Tasks
            } else if target.started.elapsed() > budget.wall + extension {
                let starved = starvation.wait_for_a_core(&members) > quarter;
                Resource::Wall { starved }
            } else if samples % SAMPLES_BETWEEN_SLOW_CHECKS == 0 && self.scratch.is_full(&members) {
                Resource::Disk
            } else {
                next_sample = Instant::now() + SAMPLE_INTERVAL;
                continue;
            };
            return Ok(Termination::Exceeded(passed));
        }
    }

    /// A fork server is no part of its child's cost.
    fn measured(&self, target: WatchedProcess) -> Vec<Pid> {
        let (mut members, runtime) = (self.tree.members(), self.tree.runtime());
        members.retain(|pid| *pid == target.pid || !runtime.contains(pid));
        members
    }

    /// Returns early when a child ends, or with `true` when the judge has spoken or gone.
    fn sleep_until(&self, deadline: Instant) -> Result<bool> {
        let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
        let mut fds = [&self.socket, &self.wakeups].map(|fd| PollFd::new(fd, PollFlags::IN));
        match poll(&mut fds, Some(&timeout)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(errno) => return Err(errno.into()),
        }
        let _ = (&self.wakeups).read(&mut [0; 256]);
        Ok(!fds[0].revents().is_empty())
    }
}
