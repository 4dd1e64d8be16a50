"""Checks a solution's syntax and saves its code with what it needs. Arguments: main, style, all.

The file gavel_rules has the word `leetcode` if LeetCode's imports are part of the problem, and the
word `repairs` if the code may be repaired.
"""

from __future__ import annotations
import __future__

import _ast as ast
import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

PYTHON_2_SIGNS = ("Missing parentheses in call", "leading zeros in decimal", "multiple exception")
NODE_TYPES = {"ListNode", "TreeNode", "Node"}
TEST_LIBRARIES = {"pytest"}
# Importing one of these to try an annotation has no other effect.
TYPE_MODULES = {"typing", "collections", "collections.abc"}


def note(text: str) -> None:
    print("gavel-note:", text)


def repair(text: str) -> None:
    print("gavel-repair:", text)


def parse(path: str) -> ast.Module:
    with open(path, "rb") as file:
        tree = compile(file.read(), path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    return tree


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from names_in(constant)


def imported_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [statement.module or ""]
    return []


def add_installed_packages() -> None:
    """Does what `-S` left out, while the solution's own folders, which are relative, are hidden."""
    own, sys.path = sys.path, list(filter(os.path.isabs, sys.path))
    import site

    site.main()
    sys.path = own + [folder for folder in sys.path if folder not in own]


def is_available(module: str) -> bool:
    top = module.partition(".")[0]
    if top in sys.modules or any(finder.find_spec(top, None) for finder in sys.meta_path):
        return True
    if "site" in sys.modules:
        return False
    add_installed_packages()
    return is_available(module)


def drop_missing_imports(
    tree: ast.Module, supplied: dict[str, tuple[str, str]], may_repair: bool
) -> None:
    """Leaves an import whose names are needed, so that the error names the missing module."""
    needed: set[str] = set()
    for statement in tree.body:
        if not isinstance(statement, (ast.Import, ast.ImportFrom)):
            needed.update(names_in(to_code(ast.Module([statement], []), "", True)))
    for statement in list(tree.body):
        if not isinstance(statement, (ast.Import, ast.ImportFrom)):
            continue
        missing = [name for name in imported_by(statement) if not is_available(name)]
        if isinstance(statement, ast.ImportFrom) and statement.level:
            if statement.module and is_available(statement.module):
                statement.level = 0
            else:
                missing = ["." + (statement.module or "")]
        bound = {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
        if not missing or (bound & needed) - supplied.keys():
            continue
        if TEST_LIBRARIES.issuperset(imported_by(statement) or missing):
            tree.body.remove(statement)
            note(f"left out the import of {missing[0]}, which only tests use")
        elif may_repair:
            tree.body.remove(statement)
            repair(f"left out the import of {missing[0]}, which was not handed in")
        else:
            note(f"nothing uses {missing[0]}, and it is not installed: remove its import")


def to_code(tree: ast.Module, path: str, skips_annotations: bool) -> CodeType:
    flags = __future__.annotations.compiler_flag if skips_annotations else 0
    code: CodeType = compile(tree, path, "exec", flags, dont_inherit=True)
    return code


def undefined_in(module: CodeType, exports: dict[str, list[str]]) -> set[str]:
    """The global names that it reads, and that nothing in it defines or imports."""
    import dis

    read: set[str] = set()
    defined = set(vars(builtins))
    pending = [module]
    while pending:
        code = pending.pop()
        pending.extend(inner for inner in code.co_consts if isinstance(inner, type(code)))
        # A class has names of its own, which the functions in it do not see.
        own = defined if code is module else set()
        read_here = set()
        imported = None
        for step in dis.get_instructions(code):
            if step.opname == "STORE_NAME":
                own.add(step.argval)
            elif step.opname == "STORE_GLOBAL":
                defined.add(step.argval)
            elif step.opname == "LOAD_NAME":
                read_here.add(step.argval)
            elif step.opname in ("LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"):
                read.add(step.argval)
            elif imported and "IMPORT_STAR" in step.opname + step.argrepr:
                defined.update(exports.get(imported, ()))
            imported = step.argval if step.opname == "IMPORT_NAME" else None
        read |= read_here - own
    return read - defined


def annotations_of(statement: ast.stmt) -> list[ast.expr]:
    """Those that Python evaluates when it runs the statement."""
    if isinstance(statement, ast.ClassDef):
        return [found for inner in statement.body for found in annotations_of(inner)]
    if isinstance(statement, ast.AnnAssign):
        return [statement.annotation]
    if not isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return []
    params = [*statement.args.posonlyargs, *statement.args.args, *statement.args.kwonlyargs]
    return list(filter(None, [*(param.annotation for param in params), statement.returns]))


def failing_annotation(tree: ast.Module) -> int | None:
    """The line of the first one that Python would stop at, as it does at `list(int)`."""
    known: dict[str, object] = {}
    # Only running the solution would show what these stand for.
    unknown = set(NODE_TYPES)
    for statement in tree.body:
        alone = to_code(ast.Module([statement], []), "", True)
        unknown.update(param.name for param in getattr(statement, "type_params", ()))
        for annotation in annotations_of(statement):
            code = compile(ast.Expression(annotation), "", "eval")
            try:
                if unknown.isdisjoint(code.co_names):
                    eval(code, known)
            except NameError:
                # Whether anything defines the name at all is known already.
                if getattr(statement, "name", None) in code.co_names:
                    return annotation.lineno
            except Exception:
                return annotation.lineno
        modules = imported_by(statement)
        if modules and TYPE_MODULES.issuperset(modules):
            try:
                exec(alone, known)
            except ImportError:
                return None
        else:
            unknown.update(set(alone.co_names) - vars(builtins).keys() - known.keys())
    return None


def repairs_annotations(tree: ast.Module, code: CodeType, exports: dict[str, list[str]]) -> bool:
    """Whether the code can only run with its annotations left unevaluated."""
    if sys.version_info >= (3, 14) or code.co_flags & __future__.annotations.compiler_flag:
        return False
    elsewhere = undefined_in(to_code(tree, "", True), exports)
    undefined = undefined_in(code, exports) - elsewhere - NODE_TYPES
    if undefined:
        repair(f"ignored the annotations, which use {', '.join(sorted(undefined))} with no import")
        return True
    line = failing_annotation(tree) if any(map(annotations_of, tree.body)) else None
    if line:
        repair(f"ignored the annotations, since Python cannot evaluate the one at line {line}")
    return line is not None


def import_of(name: str, origin: tuple[str, str]) -> str:
    module, attribute = origin
    return f"`from {module} import {name}`" if attribute else f"`import {module}`"


def names_in_own_modules(tree: ast.Module, sources: list[str]) -> Iterator[str]:
    """Compiles each of `sources` that the top level imports, so that a syntax error shows now."""
    pending, left = [tree], set(sources)
    while pending:
        for module in (name for step in pending.pop().body for name in imported_by(step)):
            stem = module.replace(".", "/")
            for folder in sys.path:
                for path in (f"{folder}/{stem}.py", f"{folder}/{stem}/__init__.py"):
                    path = os.path.normpath(path)
                    if path in left:
                        left.remove(path)
                        pending.append(parse(path))
                        yield from names_in(to_code(pending[-1], path, False))


def build(main: str, is_function: bool, sources: list[str]) -> None:
    with open(os.path.join(sys.path[0], "names.marshal"), "rb") as table:
        supplied, exports = marshal.load(table)
    rules = []
    if os.path.exists("gavel_rules"):
        with open("gavel_rules") as words:
            rules = words.read().split()
    is_leetcode, may_repair = "leetcode" in rules, "repairs" in rules
    steps = main.split("/")
    sys.path[0:1] = ["/".join(steps[:n]) or "." for n in reversed(range(len(steps)))]
    tree = parse(main)
    # Unevaluated annotations may name types that only LeetCode or a missing module has.
    code = to_code(tree, main, is_function and is_leetcode)
    if is_function:
        drop_missing_imports(tree, supplied, may_repair)
        code = to_code(tree, main, is_leetcode)
        if may_repair and not is_leetcode and repairs_annotations(tree, code, exports):
            code = to_code(tree, main, True)

    mentioned = set(names_in(code))
    with open(main, "rb") as source:
        if b"array.array" in source.read():
            supplied["array"] = ("array", "")
    names = mentioned & supplied.keys()
    doubtful = names & {"xrange"} if is_leetcode else names
    if doubtful:
        names = names - (doubtful - undefined_in(code, exports))
    maxint = {"sys", "maxint"} <= mentioned
    if "xrange" in names or maxint:
        if may_repair:
            repair(
                "this looks like Python 2; it ran as Python 3, with xrange and sys.maxint supplied"
            )
        else:
            note("this looks like Python 2: write range for xrange, and sys.maxsize for sys.maxint")
            names.discard("xrange")
            maxint = False
    lacking = [] if is_leetcode else sorted(names - NODE_TYPES - {"xrange"})
    for name in lacking:
        if may_repair:
            repair(f"supplied {import_of(name, supplied[name])}")
        else:
            note(f"{name} is not imported: add {import_of(name, supplied[name])}")
            names.remove(name)
    modules = [name for statement in tree.body for name in imported_by(statement)]
    # A module of the solution's own must load in each case, never ahead of it.
    own = {part for path in sources for part in path[:-3].split("/")}
    anywhere = {
        name.partition(".")[0] for name in (*mentioned, *names_in_own_modules(tree, sources))
    }
    needs = {
        "anywhere": sorted(anywhere & {"threading", "multiprocessing", "concurrent"}),
        "code": code,
        "names": {name: supplied[name] for name in names},
        "modules": [name for name in modules if name not in own],
        "maxint": maxint,
    }
    with open("gavel_main.marshal", "wb") as file:
        marshal.dump(needs, file)


def main() -> None:
    try:
        build(sys.argv[1], sys.argv[2] == "function", sys.argv[3:])
    except (SyntaxError, ValueError) as error:
        import traceback

        print(*traceback.format_exception_only(type(error), error), sep="", file=sys.stderr)
        if any(sign in str(error) for sign in PYTHON_2_SIGNS):
            print("This looks like Python 2. Solutions run as Python 3.", file=sys.stderr)
        sys.exit(1)


main()
