//! How many students pass each case.

use super::percent;
use crate::{format::safe, html::tone_of};
use askama::Template;
use gavel_model::{ClassProblem, Solution, Verdict, counted};
use std::collections::{BTreeMap, HashMap};

/// Of a larger group, the hardest cases are shown.
const MAX_IN_A_GROUP: usize = 60;

#[derive(Template)]
#[template(path = "html/templates/class/pass_rates.html")]
pub struct PassRates<'a> {
    groups: Vec<GroupRate<'a>>,
    /// How many solutions ran.
    ran: usize,
}

struct GroupRate<'a> {
    name: &'a str,
    cases: Vec<CaseRate<'a>>,
}

struct CaseRate<'a> {
    id: &'a str,
    hidden: bool,
    is_void: bool,
    /// The count of each verdict, without `SKIP`.
    verdicts: BTreeMap<Verdict, usize>,
}

impl<'a> PassRates<'a> {
    /// Cases are told apart by id, since a server may hold results from before one was added.
    pub fn of(problem: &ClassProblem, solutions: &[Solution<'a>]) -> PassRates<'a> {
        let (mut groups, mut ran) = (Vec::<GroupRate>::new(), 0);
        let mut places = HashMap::new();
        for Solution { record, .. } in solutions {
            let mut has_run = false;
            for (group, cases) in record.groups_with_cases() {
                let known = groups.iter().position(|known| known.name == group.name);
                let at = known.unwrap_or_else(|| {
                    let (name, cases) = (&*group.name, Vec::new());
                    groups.push(GroupRate { name, cases });
                    groups.len() - 1
                });
                let rates = &mut groups[at].cases;
                for case in cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
                    let place = *places.entry((at, &case.id)).or_insert_with(|| {
                        rates.push(CaseRate {
                            id: &case.id,
                            hidden: case.hidden,
                            is_void: problem.void.contains(&case.id),
                            verdicts: BTreeMap::new(),
                        });
                        rates.len() - 1
                    });
                    *rates[place].verdicts.entry(case.verdict).or_default() += 1;
                    has_run = true;
                }
            }
            ran += usize::from(has_run);
        }
        groups.retain(|group| !group.cases.is_empty());
        PassRates { groups, ran }
    }
}

impl<'a> GroupRate<'a> {
    fn shown(&self) -> Vec<&CaseRate<'a>> {
        let mut cases: Vec<_> = self.cases.iter().collect();
        if cases.len() > MAX_IN_A_GROUP {
            cases.sort_by_key(|case| case.rate());
            cases.truncate(MAX_IN_A_GROUP);
        }
        cases
    }

    fn is_hidden(&self) -> bool {
        self.cases.iter().all(|case| case.hidden)
    }
}

impl CaseRate<'_> {
    fn ran(&self) -> usize {
        self.verdicts.values().sum()
    }

    fn passed(&self) -> usize {
        self.verdicts.get(&Verdict::Accepted).copied().unwrap_or(0)
    }

    /// The pass rate, in percent, and 0 or 100 only where that is exact.
    fn rate(&self) -> usize {
        match (self.passed(), self.ran()) {
            (0, _) => 0,
            (passed, ran) if passed == ran => 100,
            (passed, ran) => (percent(passed, ran).round() as usize).clamp(1, 99),
        }
    }

    fn name(&self, group: &str) -> String {
        let within = self.id.strip_prefix(group);
        safe(
            within
                .and_then(|it| it.strip_prefix('/'))
                .unwrap_or(self.id),
        )
    }

    /// For each verdict its tone, and its start and width in percent.
    fn stripes(&self) -> Vec<(&'static str, f64, f64)> {
        let (mut before, ran) = (0, self.ran());
        let stripe = |(verdict, count): (&Verdict, &usize)| {
            let start = percent(before, ran);
            before += count;
            (tone_of(verdict), start, percent(*count, ran))
        };
        self.verdicts.iter().map(stripe).collect()
    }

    fn in_words(&self) -> String {
        let verdicts = self.verdicts.iter();
        let each = verdicts.map(|(verdict, count)| format!("{count} {}", verdict.in_words()));
        Vec::from_iter(each).join(", ")
    }
}
