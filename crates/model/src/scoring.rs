//! From the outcomes of cases to a verdict and a score. It runs nothing, so a stored result can be
//! scored again.

use super::{
    CaseOutcome, CasePoints, CaseRecord, Group, GroupRecord, GroupResult, GroupScore, GroupTree,
    PartialCredit, Problem, Record, Scoring, Verdict, case_outcome::InvalidScore,
    group_tree::TreeScore,
};
use std::collections::HashMap;

#[derive(Debug)]
pub struct Scorecard {
    pub verdict: Verdict,
    pub score: f64,
    /// 0 where a package states no maximum.
    pub max_score: f64,
    pub groups: Vec<GroupScore>,
    /// For each case, whether it is run without `--all`.
    pub reached: Vec<bool>,
    /// Whether a package's own rules accept it, as they may in spite of failed cases.
    pub passes: bool,
    /// A package's groups at every depth.
    pub nested: HashMap<String, GroupResult>,
    /// Makes the verdict `JE`.
    pub fault: Option<InvalidScore>,
}

impl Problem {
    /// `outcomes` are those of all cases, in report order.
    pub fn score(&self, outcomes: &[CaseOutcome]) -> Scorecard {
        let mut tree_score = TreeScore::default();
        let whole = match &self.group_tree {
            Some(group_tree) if !outcomes.is_empty() => {
                group_tree.score(outcomes, true, &mut tree_score)
            }
            _ => score_flat_groups(&self.groups, outcomes, &mut tree_score),
        };
        let mut verdicts = outcomes.iter().map(|outcome| outcome.verdict);
        let verdict = match verdicts.clone().any(|it| it == Verdict::JudgeError) {
            false if tree_score.fault.is_none() => verdicts.find(|it| it.is_failure()),
            _ => Some(Verdict::JudgeError),
        };
        let groups = self.groups.iter().zip(tree_score.runs);
        let groups = groups.map(|(group, (cases, earned))| GroupScore {
            name: group.name.clone(),
            score: earned.score,
            max_score: earned.max_score,
            cases,
        });
        Scorecard {
            verdict: verdict.unwrap_or(Verdict::Accepted),
            score: rounded(whole.score),
            max_score: rounded(whole.max_score),
            groups: groups.collect(),
            reached: tree_score.reached,
            passes: whole.passes,
            nested: tree_score.groups,
            fault: tree_score.fault,
        }
    }

    /// What a solution that passes everything scores, and 0 where a package states no maximum.
    pub fn max_score(&self) -> f64 {
        self.score(&vec![CaseOutcome::VOID; self.cases().count()])
            .max_score
    }

    /// Whether only the checker knows what the case is worth, so that it cannot be void.
    pub fn has_open_score(&self, id: &str) -> bool {
        let all_case_points = self.group_tree.iter().flat_map(GroupTree::all_case_points);
        let mut cases = self.cases().zip(all_case_points);
        cases.any(|(case, case_points)| case.id == id && case_points.is_open())
    }

    /// `record` under today's points, where a void case earns its points but keeps its own verdict.
    /// `None` if it must be judged again for that: it lacks a case, or skipped one that now counts.
    pub fn rescore(&self, record: &Record, is_void: impl Fn(&str) -> bool) -> Option<Record> {
        let stored = record.cases.iter().map(|case| (&*case.id, case));
        let stored: HashMap<_, _> = stored.collect();
        let cases = self.groups.iter().flat_map(|group| {
            group.cases.iter().map(|case| {
                Some(CaseRecord {
                    hidden: group.hidden,
                    ..CaseRecord::clone(stored.get(&*case.id)?)
                })
            })
        });
        let is_unjudged = record.score.is_none();
        let unchanged = || is_unjudged.then(|| record.clone());
        let Some(cases) = cases.collect::<Option<Vec<_>>>() else {
            return unchanged();
        };
        let outcome = |case: &CaseRecord| match is_void(&case.id) {
            true => CaseOutcome::VOID,
            false => CaseOutcome::new(case.verdict, case.credit),
        };
        let outcomes: Vec<_> = cases.iter().map(outcome).collect();
        let scorecard = self.score(&outcomes);
        let has_built = record.verdict != Verdict::CompileError;
        let mut reached = outcomes.iter().zip(&scorecard.reached);
        let has_gap = reached.any(|(it, reached)| *reached && it.verdict == Verdict::Skipped);
        let has_run = record.cases.iter().any(|it| it.verdict != Verdict::Skipped);
        if scorecard.verdict == Verdict::JudgeError || has_built && (has_gap || !has_run) {
            return unchanged();
        }
        let verdict = if has_built {
            scorecard.verdict
        } else {
            record.verdict
        };
        let groups = scorecard.groups.into_iter().map(|group| GroupRecord {
            case_count: group.cases.len(),
            name: group.name,
            score: Some(group.score),
            max_score: group.max_score,
        });
        Some(Record {
            verdict,
            as_expected: match verdict == record.verdict {
                true => record.as_expected,
                false => verdict == record.expected_verdict,
            },
            score: Some(scorecard.score),
            max_score: scorecard.max_score,
            message: record.message.clone().filter(|_| !is_unjudged),
            groups: groups.collect(),
            cases,
            ..record.clone()
        })
    }
}

/// gavel's own groups, whose scores add up.
fn score_flat_groups(
    groups: &[Group],
    outcomes: &[CaseOutcome],
    all: &mut TreeScore,
) -> GroupResult {
    let mut whole = GroupResult {
        passes: outcomes.iter().all(|it| it.verdict == Verdict::Accepted),
        ..GroupResult::default()
    };
    for group in groups {
        let cases = all.reached.len()..all.reached.len() + group.cases.len();
        let Some(own) = outcomes.get(cases.clone()) else {
            break;
        };
        let count = own.len() as f64;
        let case_points = CasePoints {
            accepted: match group.scoring {
                Scoring::Each => group.points / count,
                Scoring::All => group.points,
            },
            rejected: 0.0,
            credit: PartialCredit::Bounded,
            is_strict: false,
        };
        let (mut goes_on, mut full, mut partial, mut least) = (true, 0.0, 0.0, group.points);
        for (case, outcome) in cases.clone().zip(own) {
            all.reached.push(goes_on);
            goes_on &= group.scoring == Scoring::Each || !outcome.verdict.is_failure();
            let score = case_points.score(*outcome).unwrap_or_else(|fault| {
                let reason = format!("the checker {fault}");
                all.fault.get_or_insert(InvalidScore { case, reason });
                0.0
            });
            least = least.min(score);
            match score >= case_points.accepted {
                true => full += 1.0,
                false => partial += score,
            }
        }
        let earned = GroupResult {
            passes: own.iter().all(|it| it.verdict == Verdict::Accepted),
            score: match group.scoring {
                _ if full == count => group.points,
                Scoring::Each => group.points * full / count + partial,
                Scoring::All => least,
            },
            max_score: group.points,
        };
        whole.score += earned.score;
        whole.max_score += earned.max_score;
        all.runs.push((cases, earned));
    }
    whole
}

/// To a millionth, so that the sum of 0.1 and 0.2 is 0.3.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
