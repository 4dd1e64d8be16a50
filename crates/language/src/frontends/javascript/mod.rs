//! JavaScript and TypeScript. Their driver, in `support/`, finds the function at run time.

mod candidates;
mod outline;

use super::{Conventions, Frontend, Starter, Strip, empty_scalar, until};
use crate::{
    BuildCandidate,
    code::{builder::CandidateBuilder, driver::ClassDeclaration, imports::KnownNames},
    driver::{parameter_list, return_type, type_from_table},
    syntax::{NodeRole, SourceNode, Syntax},
};
use gavel_model::{Signature, Style, Type};
use std::{collections::BTreeSet, path::Path};

const PROGRAM: &str = "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");\n@";
const INTERACTIVE_PROGRAM: &str = "const lines = require(\"readline\").createInterface({ input: process.stdin });\n\
             lines.on(\"line\", (line) => {\n    @\n    process.exit(0);\n});";
const TYPED_PROGRAM: &str = "import { readFileSync } from \"fs\";\n\n\
             const lines: string[] = readFileSync(0, \"utf8\").split(\"\\n\");\n@";
const TYPED_INTERACTIVE_PROGRAM: &str = "import { createInterface } from \"readline\";\n\n\
             const lines = createInterface({ input: process.stdin });\n\
             lines.on(\"line\", (line: string) => {\n    @\n    process.exit(0);\n});";

pub struct Node {
    /// Whether it is TypeScript.
    pub has_types: bool,
}

impl Frontend for Node {
    fn conventions(&self) -> Conventions {
        Conventions {
            is_script: true,
            superset: (!self.has_types).then_some(Syntax::TYPESCRIPT),
            reads_no_break_spaces: true,
            infers_semicolons: true,
            has_only_doubles: true,
            polls_for_input: true,
            imports_by_path: true,
            loads_unused_packages: !self.has_types,
            ..Conventions::default()
        }
    }

    fn grammar(&self) -> tree_sitter::Language {
        match self.has_types {
            true => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            false => tree_sitter_javascript::LANGUAGE.into(),
        }
    }

    fn classify<'t>(&self, node: SourceNode<'t>) -> NodeRole<'t> {
        outline::classify(node)
    }

    fn imported_by<'t>(&self, node: SourceNode<'t>) -> Vec<SourceNode<'t>> {
        let is_loader = |it: SourceNode| {
            it.node.child_count() <= 1 && ["require", "import"].contains(&&*it.text())
        };
        match node.kind() {
            "import_statement" | "import_require_clause" => node.fields("source"),
            "call_expression" if node.field("function").is_some_and(is_loader) => {
                let arguments = node.field("arguments").into_iter();
                arguments.flat_map(SourceNode::children).collect()
            }
            _ => Vec::new(),
        }
    }

    fn return_type<'a>(&self, _: &'a str, after: &'a str) -> &'a str {
        match self.has_types {
            true => until(until(after, "{"), "=>").trim_start_matches(':'),
            false => "",
        }
    }

    fn type_name(&self, ty: &Type) -> String {
        let names = [
            "number", "number", "number", "boolean", "string", "string", "@ | null",
        ];
        match ty.element().map(|element| self.type_name(element)) {
            Some(item) if item.contains('|') => format!("Array<{item}>"),
            Some(item) => format!("{item}[]"),
            None => type_from_table(names, ty),
        }
    }

    fn declaration(&self, signature: &Signature) -> String {
        let name = &signature.name;
        if !self.has_types {
            let params = parameter_list(signature, |it| it.name.clone());
            return format!("var {name} = function({params}) {{\n}};");
        }
        let params = parameter_list(signature, |it| {
            format!("{}: {}", it.name, self.type_name(&it.ty))
        });
        let returns = return_type(self, signature, "void");
        format!("function {name}({params}): {returns} {{\n}}")
    }

    fn class_declaration(&self, class: &ClassDeclaration) -> String {
        let typed = |name: &str, ty: String| {
            if self.has_types {
                format!("{name}: {ty}")
            } else {
                name.to_owned()
            }
        };
        let member = |(member, is_constructor): (&Signature, bool)| {
            let params = parameter_list(member, |it| typed(&it.name, self.type_name(&it.ty)));
            let head = if is_constructor {
                format!("constructor({params})")
            } else {
                typed(
                    &format!("{}({params})", member.name),
                    return_type(self, member, "void"),
                )
            };
            match class.is_codec {
                true => format!("function {head} {{{}\n}}", class.body(member, "    ")),
                false => format!("    {head} {{{}\n    }}", class.body(member, "        ")),
            }
        };
        let members = Vec::from_iter(class.members().map(member)).join("\n\n");
        if class.is_codec {
            members
        } else {
            format!("class {} {{\n{members}\n}}", class.name)
        }
    }

    fn starter(&self) -> Starter {
        let (program, interactive_program) = match self.has_types {
            true => (TYPED_PROGRAM, TYPED_INTERACTIVE_PROGRAM),
            false => (PROGRAM, INTERACTIVE_PROGRAM),
        };
        Starter {
            interactive_program,
            ..Starter::new("    ", program)
        }
    }

    fn starter_imports(&self, _: &Signature) -> String {
        String::new()
    }

    fn empty_answer(&self, ty: &Type) -> String {
        let other = ty.element().map_or("null", |_| "[]");
        format!("return {};", empty_scalar(ty).unwrap_or(other))
    }

    fn is_missing(&self, target: &str, _: bool, known: &KnownNames) -> bool {
        let stem = Path::new(target).file_stem().unwrap_or_default();
        target.starts_with(['.', '/', '~']) && !known.here.contains(&*stem.to_string_lossy())
            || target.starts_with("@/")
    }

    fn program(&self, work: CandidateBuilder, _: &BTreeSet<String>) -> Vec<BuildCandidate> {
        vec![candidates::node_candidate(&work, Style::Program)]
    }

    fn function(
        &self,
        mut work: CandidateBuilder,
        signature: &Signature,
        strip: Strip,
    ) -> Vec<BuildCandidate> {
        strip(&mut work);
        vec![candidates::node_function(work, signature)]
    }
}
