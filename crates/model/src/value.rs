use serde::{Deserialize, Serialize};
use std::fmt;

/// The type of a parameter or an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Long,
    Double,
    Bool,
    /// One ASCII character, since C, C++ and Go hold it in a byte.
    Char,
    String,
    /// `T[]`
    Array(Box<Type>),
    /// `list<T>`, which differs from an array only in Java.
    List(Box<Type>),
    ListNode,
    TreeNode,
}

impl Type {
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(element) | Type::List(element) => Some(element),
            _ => None,
        }
    }

    /// The type beneath all arrays and lists.
    pub fn innermost(&self) -> &Type {
        self.element().map_or(self, Type::innermost)
    }

    /// How many arrays and lists enclose the innermost type.
    pub fn depth(&self) -> usize {
        self.element().map_or(0, |element| element.depth() + 1)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Int => f.write_str("int"),
            Type::Long => f.write_str("long"),
            Type::Double => f.write_str("double"),
            Type::Bool => f.write_str("bool"),
            Type::Char => f.write_str("char"),
            Type::String => f.write_str("string"),
            Type::Array(element) => write!(f, "{element}[]"),
            Type::List(element) => write!(f, "list<{element}>"),
            Type::ListNode => f.write_str("ListNode"),
            Type::TreeNode => f.write_str("TreeNode"),
        }
    }
}

/// A value in LeetCode's notation: a `char` is a text of one letter, a `ListNode` is the list
/// of its values, and a `TreeNode` is its level order with `Null` for a missing child and no
/// `Null` at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
}

impl Value {
    /// The elements of a list; nothing for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Whether it has rows that `m n` could not describe, or that would print as blank lines.
    pub fn is_jagged(&self) -> bool {
        let rows = self.items();
        rows.iter().any(|row| {
            matches!(row, Value::List(cells) if cells.is_empty() || cells.len() != rows[0].items().len())
        })
    }

    /// The number of scalars and letters in it, by which inputs are called small or large.
    pub fn size(&self) -> usize {
        match self {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(Value::size).sum::<usize>().max(1),
            _ => 1,
        }
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
