//! How a function's driver gets its arguments and gives its result.
//!
//! Arguments are binary, little-endian, each a tag and then its contents: `i` 8 bytes, `d` 8
//! bytes, `b` and `c` one byte, `n` nothing; `s`, `I`, `l`, `L` and `T` a 4-byte count and then
//! that many bytes, 4-byte integers, or (for arrays, linked lists and trees) tagged values.
//!
//! The result is JSON, with `{"ListNode": […]}` and `{"TreeNode": […]}` for nodes, `{"shown": "…"}`
//! for what JSON cannot hold, and `{"mismatch": true}` if the arguments did not fit the function.
//!
//! In a batch, the tag `N` stands between two cases, and a line break between their results.

use gavel_model::{Signature, Type, Value};
use serde_json::Value as Json;

pub const NEXT_CASE: u8 = b'N';

pub fn encode(signature: &Signature, arguments: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (param, value) in signature.params.iter().zip(arguments) {
        write(&param.ty, value, &mut bytes);
    }
    bytes
}

fn write(ty: &Type, value: &Value, out: &mut Vec<u8>) {
    let mut tagged = |tag: u8, contents: &[u8]| {
        out.push(tag);
        out.extend_from_slice(contents);
    };
    let count = |count: usize| (count as u32).to_le_bytes();
    match value {
        Value::Null => tagged(b'n', &[]),
        Value::Bool(truth) => tagged(b'b', &[u8::from(*truth)]),
        Value::Int(number) => tagged(b'i', &number.to_le_bytes()),
        Value::Float(number) => tagged(b'd', &number.to_le_bytes()),
        Value::Text(letter) if *ty == Type::Char => tagged(b'c', letter.as_bytes()),
        Value::Text(text) => {
            tagged(b's', &count(text.len()));
            out.extend_from_slice(text.as_bytes());
        }
        Value::List(items) => {
            let tag = match (ty, ty.element()) {
                (Type::ListNode, _) => b'L',
                (Type::TreeNode, _) => b'T',
                (_, Some(Type::Int)) => b'I',
                _ => b'l',
            };
            tagged(tag, &count(items.len()));
            for item in items {
                match item {
                    Value::Int(number) if tag == b'I' => {
                        out.extend_from_slice(&(*number as i32).to_le_bytes());
                    }
                    _ => write(ty.element().unwrap_or(&Type::Int), item, out),
                }
            }
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Returned {
    Value(Value),
    /// The returned value is not of the answer's type. `shown` is how its author would write it.
    WrongType {
        value: Value,
        shown: String,
    },
    WrongParameters,
    Nothing,
}

pub fn decode(ty: &Type, bytes: &[u8]) -> Returned {
    if bytes.is_empty() {
        return Returned::Nothing;
    }
    let text = String::from_utf8_lossy(bytes);
    let json = serde_json::from_str(&text).unwrap_or_else(|_| serde_json::json!({ "shown": text }));
    if json.get("mismatch").is_some() {
        return Returned::WrongParameters;
    }
    match typed(ty, &json, true) {
        Some(value) => Returned::Value(value),
        None => {
            let value = untyped(&json);
            let shown = match json.as_object().and_then(|object| object.iter().next()) {
                Some((_, Json::String(text))) => text.clone(),
                Some((kind, _)) => format!("{kind} {value}"),
                None => value.to_string(),
            };
            Returned::WrongType { value, shown }
        }
    }
}

/// A program's answer, in LeetCode's notation.
pub fn decode_printed(ty: &Type, bytes: &[u8]) -> Option<Value> {
    typed(ty, &serde_json::from_slice(bytes).ok()?, false)
}

fn typed(ty: &Type, json: &Json, nodes_are_marked: bool) -> Option<Value> {
    let all = |items: &[Json], each: &dyn Fn(&Json) -> Option<Value>| {
        items.iter().map(each).collect::<Option<Vec<_>>>()
    };
    Some(match (ty, json) {
        (Type::Int | Type::Long, Json::Number(number)) => {
            // 7.0 is the number 7, and JavaScript cannot tell them apart.
            let whole = number
                .as_f64()
                .filter(|n| n.fract() == 0.0 && n.abs() <= 2_f64.powi(53));
            Value::Int(number.as_i64().or(whole.map(|n| n as i64))?)
        }
        (Type::Double, Json::Number(number)) => Value::Float(number.as_f64()?),
        (Type::Bool, Json::Bool(truth)) => Value::Bool(*truth),
        (Type::Char | Type::String, Json::String(text)) => Value::Text(text.clone()),
        (Type::Array(item) | Type::List(item), Json::Array(items)) => {
            Value::List(all(items, &|json| typed(item, json, nodes_are_marked))?)
        }
        (Type::ListNode | Type::TreeNode, Json::Null) => Value::List(Vec::new()),
        (Type::ListNode | Type::TreeNode, _) => {
            let nodes = if nodes_are_marked {
                json.get(ty.to_string())?
            } else {
                json
            };
            let mut values = all(nodes.as_array()?, &|json| match json {
                Json::Null if *ty == Type::TreeNode => Some(Value::Null),
                _ => typed(&Type::Int, json, false),
            })?;
            while values.pop_if(|last| *last == Value::Null).is_some() {}
            Value::List(values)
        }
        _ => return None,
    })
}

fn untyped(json: &Json) -> Value {
    match json {
        Json::Array(items) => Value::List(items.iter().map(untyped).collect()),
        Json::Object(object) => object.values().next().map_or(Value::Null, untyped),
        scalar => serde_json::from_value(scalar.clone()).unwrap_or(Value::Null),
    }
}
