//! The file that a solution starts from. It builds as it is, and gives an empty answer.

use gavel_language::{Language, Languages, driver, submission, syntax::Syntax};
use gavel_model::{FileSet, Problem, Returns, SavedFile, Signature, Type, visible};
use gavel_problem::Package;
use std::io;

const PROMPT: &str = "Your solution goes here.";
/// Reserved in one language or another, and likely enough as a parameter's name.
const KEYWORDS: [&str; 24] = [
    "as", "case", "char", "class", "const", "default", "final", "fn", "for", "from", "func", "in",
    "is", "lambda", "loop", "match", "mod", "move", "new", "operator", "range", "select", "type",
    "var",
];

/// Every file that a student may have started from: gavel's and the problem's own.
pub fn starters(
    package: &Package,
    problem: &Problem,
    languages: &Languages,
) -> io::Result<Vec<FileSet>> {
    let all = languages.all().iter();
    let generated = all.map(|language| starter_file(language, problem));
    let alone = |file: SavedFile| FileSet {
        name: file.path.display().to_string(),
        files: vec![file],
    };
    Ok(generated.chain(own_starters(package)?).map(alone).collect())
}

/// The files in the problem's folder `starters`.
pub fn own_starters(package: &Package) -> io::Result<Vec<SavedFile>> {
    let Some(folder) = package.part("starters") else {
        return Ok(Vec::new());
    };
    let unreadable = |why| io::Error::other(format!("{}/starters: {why}", package.name()));
    Ok(submission::read(&folder).map_err(unreadable)?.files)
}

/// Named after the problem.
pub fn starter_file(language: &Language, problem: &Problem) -> SavedFile {
    SavedFile {
        path: language.file_name(&problem.name).into(),
        bytes: starter(language, problem).into_bytes(),
        executable: false,
    }
}

fn starter(language: &Language, problem: &Problem) -> String {
    let Some(syntax) = language.syntax else {
        return format!("{}\n", language.example.as_deref().unwrap_or_default());
    };
    let mark = if syntax == Syntax::Python { "#" } else { "//" };
    // A backslash would continue the comment in C, and start an escape in Java.
    let title = visible(problem.title.as_bytes()).replace('\\', "");
    let code = match problem.signature() {
        Some(signature) => function(syntax, signature, mark),
        None if problem.checking.is_interactive() => interactive_program(syntax)
            .replace('@', &format!("{mark} {PROMPT} Flush after each line.")),
        None => program(syntax).replace('@', &format!("{mark} {PROMPT} Print the answer.")),
    };
    format!("{mark} {title}\n\n{code}\n")
}

fn function(syntax: Syntax, signature: &Signature, mark: &str) -> String {
    let mut signature = signature.clone();
    for param in &mut signature.params {
        if KEYWORDS.contains(&&*param.name) {
            param.name.push_str("Arg");
        }
    }
    let body = match &signature.returns {
        Returns::Value(ty) => [format!("{mark} {PROMPT}"), empty_answer(syntax, ty)],
        Returns::Changed(position) => [
            format!(
                "{mark} {PROMPT} Change {} in place.",
                signature.params[*position].name
            ),
            if syntax == Syntax::Python {
                "return"
            } else {
                ""
            }
            .to_owned(),
        ],
    };
    let indent = match syntax {
        Syntax::Go => "\t",
        Syntax::C | Syntax::JavaScript | Syntax::TypeScript => "    ",
        Syntax::Cpp | Syntax::Java | Syntax::Python | Syntax::Rust => "        ",
    };
    let body = body.iter().flat_map(|text| text.lines());
    let body: String = body.map(|line| format!("\n{indent}{line}")).collect();
    let declaration = driver::declaration(syntax, &signature);
    let code = match declaration.rsplit_once("{\n") {
        Some((head, tail)) => format!("{head}{{{body}\n{tail}"),
        None => declaration.replace("\n        ...", &body),
    };
    imports(syntax, &signature) + &node_notes(syntax, &signature, mark) + &code
}

fn empty_answer(syntax: Syntax, ty: &Type) -> String {
    let value = match (ty, syntax) {
        (_, Syntax::Rust) => return "Default::default()".to_owned(),
        (Type::Array(_) | Type::List(_), Syntax::C) => {
            return "*returnSize = 0;\nreturn NULL;".to_owned();
        }
        (Type::Int | Type::Long | Type::Double, _) => "0",
        (Type::Bool, Syntax::Python) => "False",
        (Type::Bool, _) => "false",
        (Type::Char, _) => "'?'",
        (Type::String, _) => "\"\"",
        (Type::Array(_) | Type::List(_), _) if syntax.is_script() => "[]",
        (Type::Array(_) | Type::List(_), Syntax::Cpp) => "{}",
        (_, Syntax::C) => "NULL",
        (_, Syntax::Cpp) => "nullptr",
        (_, Syntax::Python) => "None",
        (_, Syntax::Go) => "nil",
        _ => "null",
    };
    let end = if matches!(syntax, Syntax::Python | Syntax::Go) {
        ""
    } else {
        ";"
    };
    format!("return {value}{end}")
}

/// The judge supplies these anyway; an editor does not know that.
fn imports(syntax: Syntax, signature: &Signature) -> String {
    let declaration = driver::declaration(syntax, signature);
    match syntax {
        Syntax::C => "#include <stdbool.h>\n#include <stdlib.h>\n\n".to_owned(),
        Syntax::Cpp => "#include <bits/stdc++.h>\nusing namespace std;\n\n".to_owned(),
        Syntax::Java => "import java.util.*;\n\n".to_owned(),
        Syntax::Go => "package main\n\n".to_owned(),
        Syntax::Rust if signature.uses(&Type::TreeNode) => {
            "use std::{cell::RefCell, rc::Rc};\n\n".to_owned()
        }
        Syntax::Python => {
            let mut names = vec!["List", "Optional"];
            names.retain(|name| declaration.contains(&format!("{name}[")));
            match names.join(", ") {
                names if names.is_empty() => names,
                names => format!("from typing import {names}\n\n\n"),
            }
        }
        Syntax::Rust | Syntax::JavaScript | Syntax::TypeScript => String::new(),
    }
}

fn node_notes(syntax: Syntax, signature: &Signature, mark: &str) -> String {
    let nodes = [
        (Type::ListNode, "val and next", "Val and Next"),
        (Type::TreeNode, "val, left and right", "Val, Left and Right"),
    ];
    let used = nodes.iter().filter(|(ty, ..)| signature.uses(ty));
    used.map(|(ty, usual, in_go)| {
        let fields = if syntax == Syntax::Go { in_go } else { usual };
        format!("{mark} {ty} is supplied, with the fields {fields}.\n")
    })
    .collect()
}

/// Each starts to read the input. `@` is where the solution goes.
fn program(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::C => {
            "#include <stdio.h>\n\nint main(void) {\n    char first[256];\n    \
             scanf(\"%255s\", first);\n    @\n    return 0;\n}"
        }
        Syntax::Cpp => {
            "#include <bits/stdc++.h>\nusing namespace std;\n\nint main() {\n    \
             ios::sync_with_stdio(false);\n    string first;\n    cin >> first;\n    @\n}"
        }
        Syntax::Java => {
            "import java.io.*;\nimport java.util.*;\n\nclass Main {\n    \
             public static void main(String[] args) throws IOException {\n        \
             BufferedReader input = new BufferedReader(new InputStreamReader(System.in));\n        \
             String first = input.readLine();\n        @\n    }\n}"
        }
        Syntax::Python => "import sys\n\nlines = sys.stdin.read().splitlines()\n@",
        Syntax::Rust => {
            "use std::io::{read_to_string, stdin};\n\nfn main() {\n    \
             let input = read_to_string(stdin()).unwrap();\n    \
             let mut words = input.split_whitespace();\n    @\n}"
        }
        Syntax::JavaScript => {
            "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");\n@"
        }
        Syntax::TypeScript => {
            "import { readFileSync } from \"fs\";\n\n\
             const lines: string[] = readFileSync(0, \"utf8\").split(\"\\n\");\n@"
        }
        Syntax::Go => {
            "package main\n\nimport (\n\t\"bufio\"\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc main() {\n\t\
             input := bufio.NewReader(os.Stdin)\n\tvar first string\n\tfmt.Fscan(input, &first)\n\t@\n}"
        }
    }
}

/// The starter for an interactive problem, where reading all of the input would wait for ever.
fn interactive_program(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::C => {
            "#include <stdio.h>\n\nint main(void) {\n    setvbuf(stdout, NULL, _IOLBF, 0);\n    \
             char first[256];\n    scanf(\"%255s\", first);\n    @\n    return 0;\n}"
        }
        Syntax::Python => "first = input()\n@",
        Syntax::Rust => {
            "use std::io::stdin;\n\nfn main() {\n    \
             let mut lines = stdin().lines().map(Result::unwrap);\n    \
             let first = lines.next().unwrap();\n    @\n}"
        }
        Syntax::JavaScript => {
            "const lines = require(\"readline\").createInterface({ input: process.stdin });\n\
             lines.on(\"line\", (line) => {\n    @\n    process.exit(0);\n});"
        }
        Syntax::TypeScript => {
            "import { createInterface } from \"readline\";\n\n\
             const lines = createInterface({ input: process.stdin });\n\
             lines.on(\"line\", (line: string) => {\n    @\n    process.exit(0);\n});"
        }
        Syntax::Cpp | Syntax::Java | Syntax::Go => program(syntax),
    }
}
