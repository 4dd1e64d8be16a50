//! What each node of the grammar is to an outline.

use crate::syntax::{Function, ItemKind, NodeRole, SourceNode};

/// What a module exports without a name goes by this one.
const UNNAMED_EXPORT: &str = "default";

pub fn classify(part: SourceNode) -> NodeRole {
    match part.kind() {
        "import_statement" => {
            NodeRole::leaf(ItemKind::Import(first_string(part)), part.identifiers())
        }
        "export_statement" => match (part.field("declaration"), part.field("value")) {
            (Some(declaration), _) => classify(declaration),
            (_, Some(value)) => defined_as(UNNAMED_EXPORT, value).unwrap_or(statement(part)),
            _ => statement(part),
        },
        "function_declaration" | "method_definition" => {
            NodeRole::named(ItemKind::Function(function(part)), part)
        }
        "class_declaration" | "abstract_class_declaration" => NodeRole::named(ItemKind::Type, part),
        "internal_module" => NodeRole::named(ItemKind::Scope, part),
        "pair" | "field_definition" | "public_field_definition" => {
            let name = ["key", "property", "name"]
                .iter()
                .find_map(|field| part.field_text(field));
            let defined = name.as_ref().zip(part.field("value"));
            let defined = defined.and_then(|(name, value)| defined_as(name, value));
            defined.unwrap_or(NodeRole::leaf(ItemKind::Variable, name))
        }
        "lexical_declaration" | "variable_declaration" => variables(part),
        "expression_statement" => match part.children().next() {
            Some(inner) if inner.kind() == "assignment_expression" => {
                assignment(inner).unwrap_or(statement(part))
            }
            Some(inner) if inner.kind() == "internal_module" => classify(inner),
            Some(inner) if inner.kind() == "string" => NodeRole::leaf(ItemKind::Fixture, None),
            _ => statement(part),
        },
        "empty_statement" => NodeRole::Nothing,
        kind if kind.ends_with("_statement") || kind == "statement_block" => statement(part),
        _ => NodeRole::of_any_other(part),
    }
}

fn first_string(part: SourceNode) -> String {
    let mut fragments = part
        .descendants()
        .filter(|inner| inner.kind() == "string_fragment");
    fragments.next().map(SourceNode::text).unwrap_or_default()
}

/// Its names are those that it gives a value to, or changes a part of.
fn statement(part: SourceNode) -> NodeRole {
    let targets = part.descendants().filter_map(|inner| match inner.kind() {
        "assignment_expression" | "augmented_assignment_expression" | "for_in_statement" => {
            inner.field("left")
        }
        "variable_declarator" => inner.field("name"),
        _ => None,
    });
    NodeRole::leaf(
        ItemKind::Statement,
        targets.flat_map(SourceNode::identifiers),
    )
}

fn function(part: SourceNode) -> Function {
    let mut function = part.as_function();
    function.params.extend(part.field_text("parameter"));
    function
}

fn defined_as<'t>(name: &str, value: SourceNode<'t>) -> Option<NodeRole<'t>> {
    let name = [name.to_owned()];
    Some(match value.kind() {
        "function_expression" | "arrow_function" => {
            NodeRole::leaf(ItemKind::Function(function(value)), name)
        }
        "class" => NodeRole::holding(ItemKind::Type, name, value.field("body")),
        "object"
            if value
                .descendants()
                .any(|inner| inner.field("body").is_some()) =>
        {
            NodeRole::holding(ItemKind::Type, name, Some(value))
        }
        // As in `const f = (module.exports = function () {})`.
        "parenthesized_expression" | "assignment_expression" => {
            let inner = value
                .children()
                .last()
                .filter(|inner| inner.kind() != value.kind())?;
            return defined_as(&name[0], inner);
        }
        _ => return None,
    })
}

fn variables(part: SourceNode) -> NodeRole {
    let declarators: Vec<_> = part.children().collect();
    let names = declarators
        .iter()
        .filter_map(|declarator| declarator.field("name"));
    let names: Vec<_> = names.flat_map(SourceNode::identifiers).collect();
    let value = declarators.first().and_then(|first| first.field("value"));
    match (
        value,
        names
            .first()
            .zip(value)
            .and_then(|(name, value)| defined_as(name, value)),
    ) {
        (_, Some(NodeRole::Item { kind, body, .. })) => NodeRole::Item { kind, names, body },
        (Some(value), _) if declarators.len() == 1 && is_plain_require(value) => {
            NodeRole::leaf(ItemKind::Import(first_string(value)), names)
        }
        _ => NodeRole::leaf(ItemKind::Variable, names),
    }
}

fn is_plain_require(value: SourceNode) -> bool {
    let call = value.field("object").unwrap_or(value);
    call.field_text("function")
        .is_some_and(|function| function == "require")
}

fn assignment(part: SourceNode) -> Option<NodeRole> {
    let path: Vec<_> = part.field("left")?.identifiers().collect();
    let path: Vec<_> = path.iter().map(String::as_str).collect();
    let value = part.field("right")?;
    match path[..] {
        ["module", "exports"] => defined_as(UNNAMED_EXPORT, value),
        [name] | ["exports", name] | ["module", "exports", name] => defined_as(name, value),
        [owner, "prototype", name] => {
            let mut shape = defined_as(name, value)?;
            if let NodeRole::Item {
                kind: ItemKind::Function(function),
                ..
            } = &mut shape
            {
                function.owner = Some(owner.to_owned());
            }
            Some(shape)
        }
        _ => None,
    }
}
