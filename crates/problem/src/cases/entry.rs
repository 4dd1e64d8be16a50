//! Reads one `[[case]]`.

use super::{CaseContext, generate};
use crate::{
    files::decode_side_file,
    reader::{Keys, TomlItem, TomlTable, keys_of},
    schema,
    values::{read_answer, read_argument},
};
use gavel_model::{Answer, Bytes, CaseInput, CaseOptions, Input, Mode, ProblemKind, Signature};
use std::sync::Arc;

static KEYS: Keys = Keys::new(keys_of::<schema::Case>);
pub const MAX_SIDE_FILE_SIZE: Bytes = Bytes::mib(256);

/// One `[[case]]`, which a generator can make into many cases.
pub struct CaseEntry<'a> {
    pub item: TomlItem<'a>,
    pub name: Option<(TomlItem<'a>, &'a str)>,
    /// The list is empty where the input is faulty.
    pub inputs: Vec<CaseInput>,
    /// Whether its ids end in `#1`, `#2` and so on.
    pub numbered: bool,
    pub is_drawn: bool,
    pub expected: Option<Answer>,
    pub hint: Option<&'a str>,
    pub options: Arc<CaseOptions>,
}

/// `of_group` are the options that its own keys replace.
pub fn read<'a>(
    item: TomlItem<'a>,
    of_group: &Arc<CaseOptions>,
    context: &CaseContext,
) -> Option<CaseEntry<'a>> {
    let table = item.table(&KEYS)?;
    let source = one_of(table, &["input", "input_file", "generate", "steps"]);
    let mut of_steps = None;
    let class = match &context.manifest.kind {
        Some(ProblemKind::Function(it)) => it.class().map(|class| (it, class)),
        _ => None,
    };
    if let Some(item) = table
        .get("input")
        .or(table.get("expected"))
        .filter(|_| class.is_some())
    {
        return item.reject("a case for a [class] has `steps`, each with its own `expected`");
    }
    let inputs = match source {
        Some(source) if source.key() == "steps" => {
            context.manifest.kind.as_ref()?;
            let (signature, class) =
                class.or_else(|| source.reject("`steps` are for a problem with a [class]"))?;
            context.case_allowance.spend(1, source)?;
            let input;
            (input, of_steps) = super::steps::read(source, signature, class)?;
            Some(vec![CaseInput::Given(Arc::new(input))])
        }
        Some(source) if source.key() == "generate" => generate::read(source, context),
        Some(source) => read_input(source, context).map(|input| vec![input]),
        None if table.attempts("input") || table.attempts("generate") => None,
        None => no_input(item, context).map(|input| vec![input]),
    };
    let options = super::options::read(table, of_group, context);
    if context.manifest.needs_expected
        && !options.ignores_stdout
        && !table.attempts("expected")
        && of_steps.is_none()
    {
        item.fault(
            "this case has no `expected`, and the problem has no `reference` to work it out",
        );
    }
    let expected = one_of(table, &["expected", "expected_file"]);
    let needs_none = options.ignores_stdout || context.manifest.checking.has_only_an_interactor();
    let blank = needs_none.then(|| Answer::Text(Vec::new()));
    let expected = expected
        .and_then(|item| read_expected(item, context))
        .or(of_steps)
        .or(blank);
    if options.compare.unwrap_or(context.manifest.compare).mode == Mode::Regex {
        super::options::check_patterns(item, expected.as_ref(), &options);
    }
    Some(CaseEntry {
        options,
        item,
        name: table
            .get("name")
            .and_then(|name| Some((name, read_name(name)?))),
        inputs: inputs.unwrap_or_default(),
        is_drawn: source
            .is_some_and(|it| it.key() == "generate" && it.raw().get("program").is_none()),
        numbered: source.is_some_and(generate::has_count),
        expected,
        hint: table.get("hint").and_then(TomlItem::string),
    })
}

fn one_of<'a>(table: TomlTable<'a>, keys: &[&str]) -> Option<TomlItem<'a>> {
    let mut present = keys.iter().filter_map(|key| table.get(key));
    let first = present.next()?;
    for other in present {
        other.fault(format!(
            "a case cannot have both `{}` and `{}`",
            first.key(),
            other.key()
        ));
    }
    Some(first)
}

fn read_name(item: TomlItem<'_>) -> Option<&str> {
    let name = item.string()?;
    if name.trim().is_empty() || name.contains(char::is_control) {
        return item.reject("a case's name must be one line of text, and not empty");
    }
    Some(name)
}

/// The input of a case that states none.
fn no_input(item: TomlItem, context: &CaseContext) -> Option<CaseInput> {
    context.case_allowance.spend(1, item)?;
    let input = match context.manifest.kind.as_ref()? {
        ProblemKind::Function(signature) if signature.params.is_empty() => {
            Input::Arguments(Vec::new())
        }
        ProblemKind::Function(_) => return item.reject("this case has no `input` or `generate`"),
        _ => Input::default(),
    };
    Some(CaseInput::Given(Arc::new(input)))
}

fn read_input(item: TomlItem, context: &CaseContext) -> Option<CaseInput> {
    context.case_allowance.spend(1, item)?;
    let input = match &context.manifest.kind {
        Some(ProblemKind::Function(signature)) => read_arguments(inline_only(item)?, signature)?,
        Some(ProblemKind::StandardInput) => Input::Text(read_text(item, context)?),
        _ => return None,
    };
    Some(CaseInput::Given(Arc::new(input)))
}

fn read_expected(item: TomlItem, context: &CaseContext) -> Option<Answer> {
    match &context.manifest.kind {
        Some(ProblemKind::Function(signature)) => {
            read_answer(inline_only(item)?, signature.answer_type()).map(Answer::Value)
        }
        Some(ProblemKind::StandardInput) => read_text(item, context).map(Answer::Text),
        _ => None,
    }
}

fn inline_only(item: TomlItem) -> Option<TomlItem> {
    match item.key().strip_suffix("_file") {
        Some(inline) => item.reject(format!(
            "`{inline}_file` is for plain-text problems; with a [function], write `{inline}`"
        )),
        None => Some(item),
    }
}

fn read_arguments(item: TomlItem, signature: &Signature) -> Option<Input> {
    let names: Vec<_> = signature.params.iter().map(|param| &*param.name).collect();
    if !item.raw().is_table() {
        let example = names.join(" = ..., ");
        return item.reject(format!("name each argument: input = {{ {example} = ... }}"));
    }
    let table = item.table(&names)?;
    let has_unknown_key = table.items().any(|item| !names.contains(&item.key()));
    let mut arguments = Vec::new();
    for param in &signature.params {
        match table.get(&param.name) {
            Some(value) => arguments.extend(read_argument(value, param)),
            None if has_unknown_key => {}
            None => item.fault(format!("the argument `{}` is missing", param.name)),
        }
    }
    (arguments.len() == names.len()).then_some(())?;
    crate::values::unmet(&signature.requires, &signature.params, &arguments)
        .map_err(|cause| item.fault(cause))
        .ok()?;
    Some(Input::Arguments(arguments))
}

fn read_text(item: TomlItem, context: &CaseContext) -> Option<Vec<u8>> {
    if !item.key().ends_with("_file") {
        if item.raw().is_table() {
            return item.reject("this must be a string, since problem.toml has no [function]");
        }
        return item.string().map(Vec::from);
    }
    let file = item.existing_path(&[context.problem_folder, context.tests_folder])?;
    let bytes = file.read(MAX_SIDE_FILE_SIZE);
    let report = |cause| item.fault(format!("cannot read {file}: {cause}"));
    bytes.and_then(decode_side_file).map_err(report).ok()
}
