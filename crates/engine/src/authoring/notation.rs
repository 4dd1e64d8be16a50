//! Values as a problem's TOML files write them.

use gavel_model::{Type, Value};

pub fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn value(value: &Value) -> String {
    // TOML has no null, so a tree with a gap goes into a string.
    toml::Value::try_from(value).map_or_else(|_| string(&value.to_string()), |it| it.to_string())
}

/// One `[[case]]`. `keys` are each with their value in TOML.
pub fn case(name: &str, keys: impl IntoIterator<Item = (String, String)>) -> String {
    let lines = keys
        .into_iter()
        .map(|(key, value)| format!("{key} = {value}\n"));
    format!(
        "[[case]]\nname = {}\n{}\n",
        string(name),
        String::from_iter(lines)
    )
}

/// The keys among `size` and `range` that apply to a type.
pub fn constraints(ty: &Type, length: &str, range: &str) -> Vec<String> {
    let innermost = ty.innermost();
    let has_length = matches!(innermost, Type::String | Type::ListNode | Type::TreeNode);
    let lengths = vec![length; ty.depth() + usize::from(has_length)];
    let has_range = !matches!(innermost, Type::String | Type::Char | Type::Bool);
    let size = (!lengths.is_empty()).then(|| format!("size = [{}]", lengths.join(", ")));
    size.into_iter()
        .chain(has_range.then(|| format!("range = {range}")))
        .collect()
}
