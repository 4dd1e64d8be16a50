//! What each node of the grammar is to an outline.

use crate::syntax::{ItemKind, NodeRole, SourceNode};
use std::ops::Range;

pub fn classify(part: SourceNode) -> NodeRole {
    match part.kind() {
        "attribute_item" => NodeRole::Prefix,
        // Such as `#![feature(test)]`: settings of the crate that the file came from.
        "inner_attribute_item" => NodeRole::leaf(ItemKind::Package, None),
        "use_declaration" | "extern_crate_declaration" => {
            let path = part.field_text("argument").or(part.field_text("name"));
            NodeRole::leaf(
                ItemKind::Import(path.unwrap_or_default()),
                part.identifiers(),
            )
        }
        "mod_item" if part.field("body").is_none() => {
            let name = part.field_text("name").unwrap_or_default();
            NodeRole::leaf(ItemKind::Import(format!("self::{name}")), [name])
        }
        "mod_item" => NodeRole::named(ItemKind::Scope, part),
        "struct_item" | "enum_item" | "trait_item" | "type_item" => {
            NodeRole::leaf(ItemKind::Type, part.field_text("name"))
        }
        "impl_item" => {
            let target = part.field("type").and_then(|target| {
                let name = target.field("name").or(target.field("type"));
                name.unwrap_or(target).identifiers().next()
            });
            NodeRole::holding(ItemKind::Extension, target, part.field("body"))
        }
        "function_item" => {
            let mut function = part.as_function();
            function.takes_self = function
                .params
                .first()
                .is_some_and(|first| first.ends_with("self"));
            function.params.drain(..usize::from(function.takes_self));
            let block = part.node.parent().and_then(|body| body.parent());
            function.is_for_trait =
                block.is_some_and(|block| block.child_by_field_name("trait").is_some());
            NodeRole::named(ItemKind::Function(function), part)
        }
        "const_item" | "static_item" => NodeRole::leaf(ItemKind::Variable, part.field_text("name")),
        "macro_invocation" | "expression_statement" => NodeRole::leaf(ItemKind::Statement, None),
        _ => NodeRole::of_any_other(part),
    }
}

pub fn trait_clause(part: SourceNode) -> Option<Range<usize>> {
    Some(part.field("trait")?.node.start_byte()..part.field("type")?.node.start_byte())
}
