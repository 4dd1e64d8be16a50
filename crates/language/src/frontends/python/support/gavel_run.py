"""Runs a built solution once, or as a fork server that hands each case a new copy of itself.

Arguments: once or serve, the style, the build folder and the main file; then a program's own, or
a function's dotted path and the settings of the call.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys

import gavel_interpreter
import gavel_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REQUESTS, STATUSES = 4, 5
FIRST_COPIES, LATER_COPIES = 4, 8
# Loading one of these ahead of a case changes nothing that the case can see.
PRELOADABLE = set(
    "array bisect collections copy dataclasses datetime decimal enum fractions functools heapq io "
    "itertools json math operator queue random re statistics string threading time typing".split()
)


def serve(needs: dict[str, Any]) -> None:
    """Returns only in a child, which by then has its case's descriptors."""
    import _socket
    import gc

    for module in (*needs["modules"], *(module for module, _ in needs["names"].values())):
        if module in PRELOADABLE:
            __import__(module)
    handover = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, os.dup(0))
    gc.freeze()
    os.write(STATUSES, b"\0")
    count = FIRST_COPIES
    while os.read(REQUESTS, 1):
        if is_chosen_among_copies(count):
            os.write(STATUSES, os.getpid().to_bytes(4, "little"))
            _, ancillary, _, _ = handover.recvmsg(1, 64)
            handover.close()
            for number, fd in enumerate(memoryview(ancillary[0][2]).cast("i")):
                os.dup2(fd, number)
            os.closerange(REQUESTS, 32)
            return
        count = LATER_COPIES
    os._exit(0)


def is_chosen_among_copies(count: int) -> bool:
    """True in each copy once a request is for it. False in the server once all are used up.

    The init can only measure its own children, so the copies' parent has to end. One such parent
    makes several, which nearly halves the forks.
    """
    (orphaned, not_orphaned), (used_up, not_used_up) = os.pipe(), os.pipe()
    parent = os.fork()
    if parent:
        os.close(not_used_up)
        os.waitpid(parent, 0)
        os.close(not_orphaned)
        os.read(used_up, 1)
        os.close(orphaned)
        os.close(used_up)
        return False
    os.close(not_orphaned)
    for number in range(count):
        if not os.fork():
            os.read(orphaned, 1)
            # The server has read the first request already.
            if number == 0 or os.read(REQUESTS, 1):
                return True
            break
    os._exit(0)


def load(needs: dict[str, Any], name: str, path: str) -> dict[str, Any]:
    module = type(sys)(name)
    module.__file__ = path
    for alias, (source, attribute) in needs["names"].items():
        try:
            imported = __import__(source)
        except ImportError as missing:
            print(missing, file=sys.stderr)
        else:
            setattr(module, alias, getattr(imported, attribute) if attribute else imported)
    if needs["maxint"]:
        vars(sys)["maxint"] = sys.maxsize
    sys.modules[name] = module
    exec(needs["code"], vars(module))
    return vars(module)


def find_function(solution: dict[str, Any], dotted: str, count: int) -> Any:
    first, *inner = dotted.split(".")
    owner: Any = None
    function = solution[first]
    for name in inner:
        owner, function = function, getattr(function, name)
    code = getattr(function, "__code__", None)
    takes_self = code is not None and code.co_varnames[:1] == ("self",)
    if owner is None and takes_self:
        # Methods that were pasted without their class.
        owner = type("Solution", (), {k: v for k, v in solution.items() if callable(v)})
        inner = [first]
    if owner is None or (code is not None and code.co_argcount == count and not takes_self):
        return function
    return getattr(owner(), inner[-1])


def answer_steps(solution: dict[str, Any], dotted: str, steps: list[list[Any]]) -> str:
    first, *inner = dotted.split(".")
    owner = solution[first]
    for name in inner:
        owner = getattr(owner, name)
    instance = owner(*steps[0][1:])
    results = [gavel_values.to_json(getattr(instance, name)(*given)) for name, *given in steps[1:]]
    return "[" + ",".join(["null", *results]) + "]"


def answer(
    reader: gavel_values.Reader, solution: dict[str, Any], dotted: str, settings: dict[str, str]
) -> str:
    arguments = reader.arguments(solution)
    if "class" in settings:
        return answer_steps(solution, dotted, arguments[0])
    function = find_function(solution, dotted, len(arguments))
    returned = function(*arguments)
    if "shared" in settings and hasattr(function, "__self__"):
        returned = getattr(function.__self__, settings["inverse"])(returned)
    elif "inverse" in settings:
        inverse = ".".join([*dotted.split(".")[:-1], settings["inverse"]])
        returned = find_function(solution, inverse, 1)(returned)
    changed = int(settings["changed"])
    if changed >= 0:
        returned = [returned, arguments[changed]] if "prefix" in settings else arguments[changed]
    return reader.answer(returned)


def call(needs: dict[str, Any], path: str, dotted: str, words: str) -> None:
    settings = dict(word.partition("=")[::2] for word in f"changed={words}".split(","))
    if "node" in settings:
        gavel_values.Node.links = tuple(settings["node"].split("+"))
    # Held here, since a solution may replace what the modules hold.
    write, leave = os.write, os._exit
    reader = gavel_values.Reader(sys.stdin.buffer.read())
    has_next = True
    while has_next:
        result = answer(reader, load(needs, "solution", path), dotted, settings)
        has_next = reader.moves_to_next_case()
        unwritten = memoryview((result + "\n" * has_next).encode("utf-8", "replace"))
        while unwritten:
            unwritten = unwritten[write(3, unwritten) :]
    for stream in (sys.stdout, sys.stderr):
        if not getattr(stream, "closed", True):
            stream.flush()
    leave(0)


def leave_if_nothing_is_pending(earlier_callbacks: int) -> None:
    """Skips the interpreter's clean-up, which in a forked copy costs more than most cases do."""
    import gc

    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    if has_threads or atexit._ncallbacks() != earlier_callbacks:
        return
    try:
        # Installed packages register these at every start, from their .pth files.
        atexit._run_exitfuncs()
    except BaseException:  # Before 3.10 it passes on an error, which an exit would only print.
        return
    kinds = set(map(type, gc.get_objects()))
    if (
        id(sys.stdout) == id(sys.__stdout__)
        and not any(hasattr(kind, "__del__") for kind in kinds)
        and not sys.stdout.closed
    ):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def ask(prompt: object = "", read: Any = input) -> Any:
    """Stands in for `input` at a terminal, where Python would send the prompt to standard error."""
    print(prompt, end="", flush=True)
    return read()


def report(error: BaseException) -> None:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, limit=-12, file=sys.__stderr__)


def main() -> None:
    _, mode, style, folder, main_file, *entry = sys.argv
    with open(os.path.join(folder, "gavel_main.marshal"), "rb") as file:
        needs = marshal.load(file)
    gavel_interpreter.prepare(needs["anywhere"])
    gavel_interpreter.flush_at_time_limit()
    if mode == "serve":
        serve(needs)
    path = os.path.join(folder, main_file)
    # An editor may have had any of the folders around the main file as the project's.
    steps = main_file.split("/")
    sys.path[0:1] = [os.path.join(folder, *steps[:n]) for n in reversed(range(len(steps)))]
    sys.argv = [path, *(entry if style == "program" else [])]
    try:
        if style == "function":
            call(needs, path, entry[0], entry[1])
        else:
            if os.isatty(0):
                vars(sys.modules["builtins"])["input"] = ask
            earlier_callbacks = atexit._ncallbacks()
            load(needs, "__main__", path)
            if mode == "serve":
                leave_if_nothing_is_pending(earlier_callbacks)
    except Exception as error:
        report(error)
        sys.exit(1)


if __name__ == "__main__":
    main()
