"""Runs pytest in each folder, in a copy of an interpreter that has already run it once.

Prints the seconds that the folders took. The options leave out all that only writes a report.
"""

import gc
import importlib
import os
import sys
import time

UNUSED = (
    "cacheprovider doctest faulthandler freeze_support junitxml pastebin setuponly setupplan "
    "stepwise threadexception unraisableexception logging legacypath"
)
OPTIONS = ["-qs", "--tb=no", "--no-summary", *(f"-pno:{name}" for name in UNUSED.split())]


def main() -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = True
    pytest = importlib.import_module("pytest")
    pytest.main([*OPTIONS, "--collect-only", "--ignore-glob=*"])
    sys.stdout.flush()
    gc.freeze()
    started = time.perf_counter()
    for folder in sys.argv[1:]:
        if not os.fork():
            os.chdir(folder)
            gc.disable()
            os._exit(pytest.main(OPTIONS))
        # 1 says that a test failed.
        assert os.waitstatus_to_exitcode(os.wait()[1]) in (0, 1)
    print(time.perf_counter() - started, file=sys.stderr)


main()
