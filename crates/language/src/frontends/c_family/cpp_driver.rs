//! The C++ code that calls a solution's function.

use super::CPP;
use crate::driver::{FunctionCall, NODE_TYPES};
use crate::frontends::Frontend;
use gavel_model::{Returns, Signature};

const LIST_NODE: &str = "struct ListNode { int val; ListNode *next; \
    ListNode(int x = 0, ListNode *next = nullptr) : val(x), next(next) {} };\n";
const TREE_NODE: &str = "struct TreeNode { int val; TreeNode *left; TreeNode *right; \
    TreeNode(int x = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) \
    : val(x), left(left), right(right) {} };\n";

const SUPPORT: &str = "#include \"gavel_cpp.hpp\"\n";

/// What a solution finds declared before its first line, besides the node types.
#[derive(Clone, Copy)]
pub enum Predeclared<'a> {
    /// The headers that the driver needs, and `using namespace std`.
    OpenStd,
    Headers,
    /// The driver's headers come after it, where these macros of its own must not reach them.
    Nothing(&'a [String]),
}

/// Includes the solution, then calls it. Types are spelled after the solution's macros, so that
/// `#define int long long` changes both sides alike.
pub fn driver(
    signature: &Signature,
    call: &FunctionCall,
    solution: &str,
    around: Predeclared,
) -> String {
    let mut code = match around {
        Predeclared::OpenStd => format!("{SUPPORT}using namespace std;\n"),
        Predeclared::Headers => SUPPORT.to_owned(),
        Predeclared::Nothing(_) => String::new(),
    };
    for (name, definition) in NODE_TYPES.into_iter().zip([LIST_NODE, TREE_NODE]) {
        if !call.own_nodes.contains_key(name) {
            code += definition;
        }
    }
    code += &format!("#define main gavel_unused_main\n#include \"{solution}\"\n#undef main\n");
    if let Predeclared::Nothing(macros) = around {
        for name in macros {
            code += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        }
        code += SUPPORT;
        for name in macros {
            code += &format!("#pragma pop_macro(\"{name}\")\n");
        }
    }
    code += "signed main() {\ndo {\n";
    let mut arguments = Vec::new();
    for (position, param) in signature.params.iter().enumerate() {
        let mut ty = CPP
            .type_name(&param.ty)
            .replace("vector", "std::vector")
            .replace("string", "std::string");
        for node in NODE_TYPES {
            ty = ty.replace(node, &format!("::{}", call.node_path(node)));
        }
        let value = format!("gavel_{position}");
        code += &format!("auto &{value} = *new ({ty});\ngavel_io::gavel_load({value});\n");
        let is_moved = call.written(position).contains("&&");
        arguments.push(if is_moved {
            format!("std::move({value})")
        } else {
            value
        });
    }
    let (owner, name, arguments) = (call.owner_path(), &call.name, arguments.join(", "));
    let invocation = match (call.owners.is_empty(), owner.is_empty()) {
        (false, _) => format!("(new ::{owner}())->{name}({arguments})"),
        (true, false) => format!("::{owner}::{name}({arguments})"),
        (true, true) => format!("::{name}({arguments})"),
    };
    code += &match signature.returns {
        Returns::Value(_) => format!("gavel_io::gavel_save({invocation});"),
        Returns::Changed(position) => {
            format!("{invocation};\ngavel_io::gavel_save(gavel_{position});")
        }
    };
    code + "\n} while (gavel_finish());\n}\n"
}
