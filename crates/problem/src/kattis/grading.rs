//! Turns each format's settings for groups into a tree of groups.

use super::{
    data::{DataGroup, DataItem},
    flags::words,
    group_settings::{Aggregation, Grading, LegacySettings, OnReject},
    metadata::{Metadata, check_words, scalar},
};
use crate::error::Diagnostics;
use gavel_model::Diagnostic;
use gavel_model::{CasePoints, Combine, GroupMember, GroupTree, PartialCredit, Passing, quoted};
use serde_json::Value;

const GRADER_FLAGS: [&str; 10] = [
    "sum",
    "avg",
    "min",
    "max",
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "ignore_sample",
    "accept_if_any_accepted",
];

struct GroupTreeBuilder<'a> {
    metadata: &'a Metadata,
    has_validator: bool,
    diagnostics: &'a mut Diagnostics,
    /// The groups that are done, in order.
    earlier: Vec<String>,
}

pub fn group_tree(
    data: &DataGroup,
    metadata: &Metadata,
    has_validator: bool,
    diagnostics: &mut Diagnostics,
) -> GroupTree {
    let mut grader = GroupTreeBuilder {
        metadata,
        has_validator,
        diagnostics,
        // A package with no samples may still require them.
        earlier: vec!["sample".to_owned()],
    };
    grader.group_tree(data, false)
}

impl GroupTreeBuilder<'_> {
    fn group_tree(&mut self, folder: &DataGroup, is_within_bounds: bool) -> GroupTree {
        let own = match &folder.legacy {
            Some(settings) => self.legacy(settings),
            None => self.current(folder, is_within_bounds),
        };
        let place = format!("the group data/{}", folder.name);
        let (mut group_tree, ignores_sample) = self
            .diagnostics
            .note(own.map_err(|cause| cause.at(&place)))
            .unwrap_or_default();
        for item in &folder.items {
            group_tree.members.push(match item {
                DataItem::Case(_) => GroupMember::Case,
                DataItem::Group(group) => GroupMember::Group(GroupTree {
                    is_ignored: ignores_sample && group.name == "sample" && folder.items.len() > 1,
                    ..self.group_tree(group, group_tree.ceiling.is_some())
                }),
            });
        }
        self.earlier.push(folder.name.clone());
        group_tree.name = folder.name.clone();
        if self.metadata.is_scoring {
            return group_tree;
        }
        if group_tree.passing != Passing::All || ignores_sample && folder.name.is_empty() {
            let cause = "its grader_flags can give the points in spite of a failed case, whose verdict still shows";
            self.diagnostics.warnings.push(format!("{place}: {cause}"));
        }
        let has_points = matches!(&*folder.name, "" | "secret");
        GroupTree {
            combine: Combine::AllOrNothing(if has_points {
                self.metadata.points
            } else {
                0.0
            }),
            case_points: CasePoints::default(),
            ceiling: None,
            ..group_tree
        }
    }

    /// The group in the legacy format, with whether it ignores the samples.
    fn legacy(&self, settings: &LegacySettings) -> Result<(GroupTree, bool), Diagnostic> {
        if settings.grading == Some(Grading::Custom) {
            return Err(Diagnostic::new(
                "gavel does not support a custom grader (`grading: custom`)",
            ));
        }
        let flags = settings
            .grader_flags
            .as_ref()
            .map(words)
            .unwrap_or_default();
        check_words("grader_flags", &flags, &GRADER_FLAGS)?;
        let has = |word: &str| flags.iter().any(|flag| flag == word);
        let last_of = |words: &[&str]| flags.iter().rfind(|flag| words.contains(&flag.as_str()));
        let score = |key, value: &Option<Value>, usual| {
            value.as_ref().map_or(Ok(usual), |it| number(key, it))
        };
        let group_tree = GroupTree {
            combine: match last_of(&GRADER_FLAGS[..4]).map(String::as_str) {
                Some("avg") => Combine::Average,
                Some("min") => Combine::Least,
                Some("max") => Combine::Greatest,
                _ => Combine::Sum,
            },
            passing: match last_of(&GRADER_FLAGS[4..8]).map(String::as_str) {
                Some("always_accept") => Passing::None,
                _ if has("accept_if_any_accepted") => Passing::Any,
                _ => Passing::All,
            },
            stops: settings.on_reject != Some(OnReject::Continue),
            case_points: CasePoints {
                accepted: score("accept_score", &settings.accept_score, 1.0)?,
                rejected: score("reject_score", &settings.reject_score, 0.0)?,
                credit: match self.has_validator && self.metadata.validator_scores {
                    true => PartialCredit::Optional,
                    false => PartialCredit::Bounded,
                },
                is_strict: false,
            },
            ceiling: settings.range.as_deref().map_or(Ok(None), top_of_range)?,
            ..GroupTree::default()
        };
        Ok((group_tree, has("ignore_sample")))
    }

    fn current(
        &self,
        folder: &DataGroup,
        is_within_bounds: bool,
    ) -> Result<(GroupTree, bool), Diagnostic> {
        let (settings, is_scoring) = (&folder.current, self.metadata.is_scoring);
        if settings.static_validation_score.is_some() {
            return Err(Diagnostic::new("gavel does not support static validation"));
        }
        let is_group = |item: &&DataItem| matches!(item, DataItem::Group(_));
        let (groups, count) = (
            folder.items.iter().filter(is_group).count(),
            folder.items.len(),
        );
        if groups != 0 && groups != count {
            return Err(Diagnostic::new(
                "it holds both groups and cases; a group is a folder with a test_group.yaml",
            ));
        }
        let requires = settings
            .require_pass
            .as_ref()
            .map(words)
            .unwrap_or_default();
        if !is_scoring || !folder.name.starts_with("secret") {
            if settings.max_score.is_some()
                || settings.score_aggregation.is_some()
                || !requires.is_empty()
            {
                return Err(Diagnostic::new(
                    "only the secret data of a problem with `type: scoring` has max_score, \
                            score_aggregation or require_pass",
                ));
            }
            let group_tree = GroupTree {
                stops: !is_scoring,
                ..GroupTree::default()
            };
            return Ok((group_tree, is_scoring));
        }
        if let Some(name) = requires.iter().find(|name| !self.earlier.contains(name)) {
            return Err(Diagnostic::new(format!(
                "require_pass names {}, which is no earlier group",
                quoted(name)
            )));
        }
        let is_top = folder.name == "secret";
        let most = match &settings.max_score {
            Some(word) if word == "unbounded" => None,
            Some(value) => Some(number("max_score", value)?.max(0.0)),
            None => is_top.then_some(100.0),
        };
        let usual = if is_top {
            Aggregation::Sum
        } else {
            Aggregation::PassFail
        };
        let aggregation = settings.score_aggregation.unwrap_or(usual);
        if most.is_none() && (is_within_bounds || aggregation == Aggregation::PassFail) {
            return Err(Diagnostic::new("it needs a number as its max_score"));
        }
        let (points, credit) = most.map_or((0.0, PartialCredit::Required), |it| {
            (it, PartialCredit::Bounded)
        });
        let (combine, accepted, credit) = match aggregation {
            Aggregation::PassFail => (Combine::AllOrNothing(points), 0.0, PartialCredit::Forbidden),
            Aggregation::Min => (Combine::Least, points, credit),
            Aggregation::Sum => (Combine::Sum, points / count as f64, credit),
        };
        let group_tree = GroupTree {
            combine,
            stops: aggregation != Aggregation::Sum && groups == 0,
            requires,
            case_points: CasePoints {
                accepted,
                rejected: 0.0,
                credit,
                is_strict: true,
            },
            ceiling: most,
            ..GroupTree::default()
        };
        Ok((group_tree, false))
    }
}

fn number(key: &str, value: &Value) -> Result<f64, Diagnostic> {
    let text = scalar(value);
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        Diagnostic::new(format!("{key} is {}, which is not a number", quoted(&text)))
    })
}

fn top_of_range(range: &str) -> Result<Option<f64>, Diagnostic> {
    let ends = Vec::from_iter(range.split_whitespace().map(str::parse::<f64>));
    match ends[..] {
        [Ok(least), Ok(most)] if least <= most => Ok(most.is_finite().then_some(most)),
        _ => Err(Diagnostic::new(format!(
            "range is {}; write two numbers, such as `0 100`",
            quoted(range)
        ))),
    }
}
