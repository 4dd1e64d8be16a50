//! The Go code that calls a solution's function.

use crate::driver::{FunctionCall, NODE_TYPES, changed_position};
use gavel_model::Signature;

const LIST_NODE: &str = "type ListNode struct { Val int; Next *ListNode }\n";
const TREE_NODE: &str = "type TreeNode struct { Val int; Left, Right *TreeNode }\n";

/// What LeetCode imports as needed, each with something to use, since Go rejects an unused import.
pub const PACKAGES: [(&str, &str); 24] = [
    ("bufio", "NewReader"),
    ("bytes", "Equal"),
    ("cmp", "Less[int]"),
    ("container/heap", "Init"),
    ("container/list", "New"),
    ("container/ring", "New"),
    ("errors", "New"),
    ("fmt", "Sprint"),
    ("index/suffixarray", "New"),
    ("maps", "Clone[map[int]int]"),
    ("math", "Abs"),
    ("math/big", "NewInt"),
    ("math/bits", "Len"),
    ("math/rand", "Int"),
    ("os", "Exit"),
    ("reflect", "DeepEqual"),
    ("regexp", "Compile"),
    ("slices", "Max[[]int]"),
    ("sort", "Ints"),
    ("strconv", "Itoa"),
    ("strings", "Split"),
    ("time", "Now"),
    ("unicode", "IsDigit"),
    ("unicode/utf8", "RuneLen"),
];

pub fn driver(signature: &Signature, call: &FunctionCall) -> String {
    let mut code = String::from("package main\nimport \"gavel_run\"\n");
    for (name, definition) in NODE_TYPES.into_iter().zip([LIST_NODE, TREE_NODE]) {
        if !call.own_nodes.contains_key(name) {
            code += definition;
        }
    }
    let receiver = call.owners.last().map(|owner| format!("new({owner})."));
    let (receiver, name) = (receiver.unwrap_or_default(), &call.name);
    code + &format!(
        "func main() {{ gavel_run.Call({receiver}{name}, {}) }}\n",
        changed_position(signature)
    )
}
