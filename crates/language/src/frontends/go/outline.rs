//! What each node of the grammar is to an outline.

use crate::syntax::{Function, ItemKind, NodeRole, SourceNode};

pub fn classify(part: SourceNode) -> NodeRole {
    match part.kind() {
        "package_clause" => NodeRole::leaf(ItemKind::Package, part.identifiers()),
        "import_declaration" => {
            let is_list = |inner: &SourceNode| inner.kind() == "import_spec_list";
            match part.children().next().filter(|inner| !is_list(inner)) {
                Some(only) => classify(only),
                None => NodeRole::Transparent,
            }
        }
        "import_spec_list" => NodeRole::Transparent,
        "import_spec" => {
            let path = part.field_text("path").unwrap_or_default();
            let path = path.trim_matches(['"', '`']);
            let last = path
                .trim_end_matches("/v2")
                .rsplit('/')
                .next()
                .map(String::from);
            NodeRole::leaf(
                ItemKind::Import(path.to_owned()),
                part.field_text("name").or(last),
            )
        }
        // It runs at the start without being called, as a variable's initialiser does.
        "function_declaration" if part.field_text("name").as_deref() == Some("init") => {
            NodeRole::leaf(ItemKind::Variable, None)
        }
        "function_declaration" | "method_declaration" => {
            NodeRole::named(ItemKind::Function(function(part)), part)
        }
        "type_declaration" => NodeRole::leaf(ItemKind::Type, declared(part)),
        "var_declaration" | "const_declaration" => {
            NodeRole::leaf(ItemKind::Variable, declared(part))
        }
        kind if kind.ends_with("_statement") => NodeRole::leaf(ItemKind::Statement, None),
        _ => NodeRole::of_any_other(part),
    }
}

fn declared(part: SourceNode) -> Vec<String> {
    let is_spec =
        |inner: &SourceNode| inner.kind().ends_with("_spec") || inner.kind() == "type_alias";
    let specs = part.descendants().filter(is_spec);
    specs
        .flat_map(|spec| spec.fields("name"))
        .map(SourceNode::text)
        .collect()
}

fn function(part: SourceNode) -> Function {
    let groups = part
        .field("parameters")
        .into_iter()
        .flat_map(SourceNode::children);
    // `a, b int` is two parameters.
    let each = |group: SourceNode| {
        let names = group
            .fields("name")
            .into_iter()
            .filter(|name| name.node.is_named());
        vec![group.text(); names.count().max(1)]
    };
    let receiver = part
        .field("receiver")
        .and_then(|list| list.children().next()?.field("type"));
    Function {
        params: groups.flat_map(each).collect(),
        owner: receiver.and_then(|receiver| receiver.identifiers().next()),
        ..part.as_function()
    }
}
