//! The code that calls a solution's function, and that function's signature in each language.
//!
//! Java, Python, JavaScript and Go look at the function at run time, from the files in `support/`.

pub mod c;
pub mod cpp;
pub mod go;
pub mod java;
pub mod rust;

use super::syntax::{Function, Syntax};
use gavel_model::{Param, Returns, Signature, Type};
use heck::ToSnakeCase;
use std::collections::BTreeMap;

pub const NODE_TYPES: [&str; 2] = ["ListNode", "TreeNode"];

/// Where a solution keeps the function.
#[derive(Clone, Debug, Default)]
pub struct FunctionCall {
    /// The namespaces or modules around it, outermost first.
    pub scopes: Vec<String>,
    /// The classes around it, within those.
    pub owners: Vec<String>,
    pub name: String,
    pub function: Function,
    /// The node types that the solution defines itself, each with its full path.
    pub own_nodes: BTreeMap<&'static str, Vec<String>>,
}

impl FunctionCall {
    fn owner_path(&self) -> String {
        [&self.scopes[..], &self.owners].concat().join("::")
    }

    fn node_path(&self, node: &str) -> String {
        self.own_nodes
            .get(node)
            .map_or(node.to_owned(), |path| path.join("::"))
    }

    /// The parameter at `position`, as the solution wrote it.
    fn written(&self, position: usize) -> &str {
        self.function
            .params
            .get(position)
            .map_or("", String::as_str)
    }
}

pub fn function_name(syntax: Syntax, signature: &Signature) -> String {
    match syntax {
        Syntax::Rust => signature.name.to_snake_case(),
        _ => signature.name.clone(),
    }
}

pub fn parameter_count(syntax: Syntax, signature: &Signature) -> usize {
    match syntax {
        Syntax::C => c::parameters(signature).len(),
        _ => signature.params.len(),
    }
}

/// How launchers are told of a `void` function's answer.
pub fn changed_position(signature: &Signature) -> String {
    match signature.returns {
        Returns::Value(_) => "-1".to_owned(),
        Returns::Changed(position) => position.to_string(),
    }
}

/// The function as LeetCode's starter code declares it.
pub fn declaration(syntax: Syntax, signature: &Signature) -> String {
    let name = function_name(syntax, signature);
    let ty = |ty: &Type| type_name(syntax, ty);
    let returns = |void: &str| match &signature.returns {
        Returns::Value(returned) => ty(returned),
        Returns::Changed(_) => void.to_owned(),
    };
    let params = |each: &dyn Fn(&Param) -> String| {
        signature
            .params
            .iter()
            .map(each)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let annotated = params(&|param| format!("{}: {}", param.name, ty(&param.ty)));
    match syntax {
        Syntax::C => format!(
            "{} {name}({}) {{\n}}",
            returns("void"),
            c::parameters(signature).join(", ")
        ),
        Syntax::Cpp => {
            let reference = |param: &Param| if param.ty.depth() > 0 { "&" } else { "" };
            let params =
                params(&|param| format!("{}{} {}", ty(&param.ty), reference(param), param.name));
            format!(
                "class Solution {{\npublic:\n    {} {name}({params}) {{\n    }}\n}};",
                returns("void")
            )
        }
        Syntax::Java => {
            let params = params(&|param| format!("{} {}", ty(&param.ty), param.name));
            format!(
                "class Solution {{\n    public {} {name}({params}) {{\n    }}\n}}",
                returns("void")
            )
        }
        Syntax::Python => {
            format!(
                "class Solution:\n    def {name}(self, {annotated}) -> {}:\n        ...",
                returns("None")
            )
        }
        Syntax::Rust => rust::declaration(signature),
        Syntax::JavaScript => format!(
            "var {name} = function({}) {{\n}};",
            params(&|param| param.name.clone())
        ),
        Syntax::TypeScript => format!("function {name}({annotated}): {} {{\n}}", returns("void")),
        Syntax::Go => {
            let params = params(&|param| format!("{} {}", param.name, ty(&param.ty)));
            format!("func {name}({params}) {} {{\n}}", returns("")).replace("  ", " ")
        }
    }
}

/// Whether a parameter in Java or Go, as written, is of this type.
pub fn spells(syntax: Syntax, written: &str, ty: &Type) -> bool {
    let innermost = type_name(syntax, ty.innermost()).to_lowercase();
    let dimensions = ["[", "<", "..."].map(|mark| written.matches(mark).count());
    dimensions.iter().sum::<usize>() == ty.depth() && written.to_lowercase().contains(&innermost)
}

fn type_name(syntax: Syntax, ty: &Type) -> String {
    let Some(element) = ty.element() else {
        return simple_type_name(syntax, ty);
    };
    let item = type_name(syntax, element);
    match syntax {
        Syntax::C => format!("{item}*"),
        Syntax::Cpp => format!("vector<{item}>"),
        Syntax::Java if matches!(ty, Type::List(_)) => format!("List<{}>", java::boxed(&item)),
        Syntax::JavaScript | Syntax::TypeScript if item.contains('|') => format!("Array<{item}>"),
        Syntax::Java | Syntax::JavaScript | Syntax::TypeScript => format!("{item}[]"),
        Syntax::Python => format!("List[{item}]"),
        Syntax::Rust => format!("Vec<{item}>"),
        Syntax::Go => format!("[]{item}"),
    }
}

fn simple_type_name(syntax: Syntax, ty: &Type) -> String {
    // The last column is for nodes, with `@` for their name.
    let names = match syntax {
        Syntax::C => [
            "int",
            "long long",
            "double",
            "bool",
            "char",
            "char*",
            "struct @*",
        ],
        Syntax::Cpp => ["int", "long long", "double", "bool", "char", "string", "@*"],
        Syntax::Java => ["int", "long", "double", "boolean", "char", "String", "@"],
        Syntax::Python => ["int", "int", "float", "bool", "str", "str", "Optional[@]"],
        Syntax::Rust if *ty == Type::TreeNode => return "Option<Rc<RefCell<TreeNode>>>".to_owned(),
        Syntax::Rust => [
            "i32",
            "i64",
            "f64",
            "bool",
            "char",
            "String",
            "Option<Box<@>>",
        ],
        Syntax::JavaScript | Syntax::TypeScript => [
            "number", "number", "number", "boolean", "string", "string", "@ | null",
        ],
        Syntax::Go => ["int", "int64", "float64", "bool", "byte", "string", "*@"],
    };
    let scalars = [
        Type::Int,
        Type::Long,
        Type::Double,
        Type::Bool,
        Type::Char,
        Type::String,
    ];
    let column = scalars.iter().position(|scalar| scalar == ty);
    names[column.unwrap_or(scalars.len())].replace('@', &ty.to_string())
}
