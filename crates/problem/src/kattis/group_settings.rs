//! What `testdata.yaml`, `test_group.yaml` and a case's own YAML file can say.

use super::{flags::words, metadata::scalar};
use gavel_model::Diagnostic;
use gavel_model::ValidatorArgs;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

/// `testdata.yaml`
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LegacySettings {
    pub on_reject: Option<OnReject>,
    pub grading: Option<Grading>,
    pub grader_flags: Option<Value>,
    #[serde(alias = "input_validator_args")]
    pub input_validator_flags: Option<Value>,
    #[serde(alias = "output_validator_args")]
    pub output_validator_flags: Option<Value>,
    pub accept_score: Option<Value>,
    pub reject_score: Option<Value>,
    pub range: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grading {
    Default,
    Custom,
}

/// `test_group.yaml`, or a case's file.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CurrentSettings {
    pub max_score: Option<Value>,
    pub score_aggregation: Option<Aggregation>,
    pub require_pass: Option<Value>,
    pub static_validation_score: Option<Value>,
    pub args: Option<Vec<String>>,
    pub input_validator_args: Option<Value>,
    pub output_validator_args: Option<Value>,
    pub hint: Option<String>,
    #[serde(rename = "description")]
    _description: IgnoredAny,
    #[serde(rename = "full_feedback")]
    _full_feedback: IgnoredAny,
    #[serde(rename = "static_validator_args")]
    _static_validator_args: IgnoredAny,
    #[serde(rename = "input_visualizer_args")]
    _input_visualizer_args: IgnoredAny,
    #[serde(rename = "output_visualizer_args")]
    _output_visualizer_args: IgnoredAny,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// The arguments that a case's programs get, which groups hand down.
#[derive(Clone, Default)]
pub struct ProgramArguments {
    pub submission: Vec<String>,
    pub input_validators: ValidatorArgs,
    pub output_validator: Vec<String>,
}

impl LegacySettings {
    /// Each key comes from the nearest group that sets it.
    pub fn beneath(self, parent: &LegacySettings) -> LegacySettings {
        let parent = parent.clone();
        LegacySettings {
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            input_validator_flags: self.input_validator_flags.or(parent.input_validator_flags),
            output_validator_flags: (self.output_validator_flags).or(parent.output_validator_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range.or(parent.range),
        }
    }

    pub fn arguments(&self) -> Result<ProgramArguments, Diagnostic> {
        ProgramArguments::default().with(&CurrentSettings {
            input_validator_args: self.input_validator_flags.clone(),
            output_validator_args: self.output_validator_flags.clone(),
            ..CurrentSettings::default()
        })
    }
}

impl ProgramArguments {
    pub fn with(&self, own: &CurrentSettings) -> Result<ProgramArguments, Diagnostic> {
        let mut all = self.clone();
        all.submission = own.args.clone().unwrap_or(all.submission);
        match &own.output_validator_args {
            Some(Value::Object(_)) => {
                return Err(Diagnostic::new(
                    "gavel does not support a map that names an output validator",
                ));
            }
            Some(list) => all.output_validator = words(list),
            None => {}
        }
        all.input_validators = match &own.input_validator_args {
            Some(Value::Object(map)) => ValidatorArgs::ByName(match map.get("name") {
                Some(name) => [(
                    scalar(name),
                    map.get("flags").map(words).unwrap_or_default(),
                )]
                .into(),
                None => map
                    .iter()
                    .map(|(name, list)| (name.clone(), words(list)))
                    .collect(),
            }),
            Some(list) => ValidatorArgs::ForAll(words(list)),
            None => all.input_validators,
        };
        Ok(all)
    }
}
