//! Whether a result meets what its problem expects of that solution.

use super::{
    CaseResult, Expectation, ExpectationKind, ExpectationResult, Expectations, Scorecard, Verdict,
};

impl Expectations {
    pub fn fit(
        &self,
        verdict: Verdict,
        cases: &[CaseResult],
        scorecard: &Scorecard,
    ) -> ExpectationResult {
        let may_not_build = self.expectations.iter().any(|expectation| {
            matches!(&expectation.kind, ExpectationKind::Final(any) if any.contains(&Verdict::CompileError))
        });
        match verdict {
            Verdict::CompileError if may_not_build => return ExpectationResult::Met,
            Verdict::CompileError => {
                return ExpectationResult::Unmet("it does not compile".to_owned());
            }
            _ => {}
        }
        let all = Vec::from_iter(cases);
        let reached = cases.iter().zip(&scorecard.reached).filter(|(_, it)| **it);
        let reached = Vec::from_iter(reached.map(|(case, _)| case));
        let first_breach = |forgives: bool| {
            self.expectations.iter().find_map(|expectation| {
                let is_forgiven =
                    forgives && matches!(expectation.kind, ExpectationKind::Permitted(_));
                let cases = if is_forgiven { &reached } else { &all };
                Some(format!(
                    "{} {}",
                    expectation.source,
                    expectation.breach(verdict, cases, scorecard)?
                ))
            })
        };
        match first_breach(self.forgives_unreached) {
            Some(breach) => ExpectationResult::Unmet(breach),
            None => first_breach(false).map_or(ExpectationResult::Met, ExpectationResult::Forgiven),
        }
    }
}

impl Expectation {
    fn breach(
        &self,
        verdict: Verdict,
        cases: &[&CaseResult],
        scorecard: &Scorecard,
    ) -> Option<String> {
        let is_meant = |case: &&CaseResult| {
            case.verdict != Verdict::Skipped
                && self.cases.as_ref().is_none_or(|ids| ids.contains(&case.id))
        };
        let mut meant = cases.iter().copied().filter(is_meant);
        // `--case` may have left out all that it is about.
        meant.clone().next()?;
        match &self.kind {
            ExpectationKind::Permitted(any) => {
                let case = meant.find(|case| !any.contains(&case.verdict))?;
                let (any, verdict, id) = (either(any), case.verdict, &case.id);
                Some(format!("permits only {any}, but it gets {verdict} on {id}"))
            }
            ExpectationKind::Required(any) => (!meant.any(|case| any.contains(&case.verdict)))
                .then(|| format!("needs {} on some case", either(any))),
            ExpectationKind::Final(any) => (!any.contains(&verdict))
                .then(|| format!("needs {}, but it gets {verdict}", either(any))),
            ExpectationKind::Score { group, least, most } => {
                let score = match group {
                    Some(name) => scorecard.nested.get(name)?.score,
                    None => scorecard.score,
                };
                let wanted = match least == most {
                    true => least.to_string(),
                    false => format!("{least} to {most}"),
                };
                (score < least - 1e-6 || score > most + 1e-6)
                    .then(|| format!("needs a score of {wanted}, but it scores {score}"))
            }
            ExpectationKind::Partial { .. }
                if scorecard.max_score > 0.0 && scorecard.score >= scorecard.max_score =>
            {
                Some("needs less than the full score".to_owned())
            }
            ExpectationKind::Partial { must_pass: true } => (!scorecard.passes)
                .then(|| format!("needs the groups' rules to accept it, but it gets {verdict}")),
            ExpectationKind::Partial { must_pass: false } => {
                (scorecard.score <= 0.0).then(|| "needs a part of the score".to_owned())
            }
            ExpectationKind::Message(words) => {
                let mut said =
                    meant.filter_map(|case| case.checker_feedback.judge_message.as_ref());
                (!said.any(|message| message.contains(words)))
                    .then(|| format!("needs a judge's message with {words:?}"))
            }
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    // Where they are not named first, they only come with a wider verdict of the format's.
    let is_implied = |verdict: &Verdict| {
        matches!(verdict, Verdict::MemoryLimit | Verdict::OutputLimit) && *verdict != verdicts[0]
    };
    let codes = Vec::from_iter(
        verdicts
            .iter()
            .filter(|it| !is_implied(it))
            .map(|verdict| verdict.code()),
    );
    match codes.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => codes.concat(),
    }
}
