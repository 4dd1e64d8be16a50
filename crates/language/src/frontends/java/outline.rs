//! What each node of the grammar is to an outline.

use crate::syntax::{ItemKind, NodeRole, SourceNode};

pub fn classify(part: SourceNode) -> NodeRole {
    match part.kind() {
        "package_declaration" => {
            let name = part.identifiers().collect::<Vec<_>>().join(".");
            NodeRole::leaf(ItemKind::Package, [name])
        }
        "import_declaration" => {
            let path: Vec<_> = part.identifiers().collect();
            NodeRole::leaf(ItemKind::Import(path.join(".")), path.last().cloned())
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => NodeRole::named(ItemKind::Type, part),
        "enum_body_declarations" => NodeRole::Transparent,
        "method_declaration" => {
            let mut function = part.as_function();
            function.is_empty |= part.field("body").is_none();
            NodeRole::named(ItemKind::Function(function), part)
        }
        "field_declaration" | "local_variable_declaration" => {
            let declarators = part.fields("declarator").into_iter();
            NodeRole::leaf(
                ItemKind::Variable,
                declarators.filter_map(|d| d.field_text("name")),
            )
        }
        kind if kind.ends_with("_statement") => NodeRole::leaf(ItemKind::Statement, None),
        _ => NodeRole::of_any_other(part),
    }
}
