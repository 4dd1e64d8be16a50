//! Runs a case again where its time-out may be the machine's doing.

use super::{FreshRun, Runner, budget};
use crate::judge::{
    evaluate::CaseToRun,
    time_outs::{HOPELESS, Machine, Rerun, run_in_time},
};
use gavel_sandbox::{Resource, ResourceLimits, Run, SandboxError, Termination};
use std::time::Duration;

/// Beside a shorter run, it would cost too much to note the machine's speed.
const LONG_RUN: Duration = Duration::from_millis(100);

impl Runner<'_> {
    /// The first run goes on past the limit, which shows whether another is worth it.
    pub(super) fn first_budget(&self) -> ResourceLimits {
        let limits = self.evaluator.limits;
        let usual = budget(self.evaluator.program, limits);
        match self.time_outs.are_believed() {
            true => usual,
            false => ResourceLimits {
                cpu: limits.time * HOPELESS,
                ..usual
            },
        }
    }

    pub(super) fn may_be_for_load(&self, run: &Run) -> bool {
        let (cpu, limit) = (run.usage.cpu, self.evaluator.limits.time);
        !self.time_outs.are_believed() && cpu > limit && cpu < limit * HOPELESS
    }

    /// The first run that keeps to the limit, or else `first`.
    pub(super) fn confirmed(
        &mut self,
        mut first: FreshRun,
        input: &[u8],
        to_run: CaseToRun,
        allowed: ResourceLimits,
    ) -> Result<FreshRun, SandboxError> {
        if !self.may_be_for_load(&first.run) {
            return Ok(first);
        }
        let timed = run_in_time(self.judge, self.evaluator.limits.time, |time| {
            let allowed = ResourceLimits {
                cpu: time.mul_f64(1.1),
                wall: allowed.wall * 10,
                ..allowed
            };
            self.sandbox = None;
            let again = self.run_fresh(input, to_run, allowed)?;
            // It may be held to one core.
            self.sandbox = None;
            let (termination, cpu) = (again.run.termination, again.run.usage.cpu);
            let was_stopped = termination.suggests_a_kill()
                || matches!(
                    termination,
                    Termination::Exceeded(Resource::Cpu) | Termination::Signaled(libc::SIGXCPU)
                );
            Ok::<_, SandboxError>((!was_stopped).then_some((again, cpu)))
        })?;
        Ok(match timed {
            Rerun::InTime(again) => again,
            Rerun::TooSlow => first,
            // As for any run that the machine kept from its time, the verdict is then JE.
            Rerun::Undecided => {
                first.run.termination = Termination::Exceeded(Resource::Wall { starved: true });
                first.run.usage.cpu = self.evaluator.limits.time;
                first
            }
        })
    }

    pub(super) fn count_time_out(&mut self, run: &Run) {
        let (cpu, limit) = (run.usage.cpu, self.evaluator.limits.time);
        self.time_outs.count(cpu > limit);
        if (LONG_RUN.max(limit / 2)..=limit).contains(&cpu) {
            self.judge.shared(|| self.judge.note_speed());
        }
    }
}
