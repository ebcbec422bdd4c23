"""Run the named benchmark suites, or the comparison with peers."""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import missed_targets

SUITES = sorted(
    module.name.removeprefix("suite_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("suite_")
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of: all, {', '.join(SUITES)}")
    chosen = parser.parse_args().suites or ["peers"]
    if unknown := set(chosen) - {"all", *SUITES}:
        parser.error(f"unknown suite {unknown.pop()!r}; choose from: all, {', '.join(SUITES)}")
    for name in SUITES if "all" in chosen else chosen:
        import_module(f"benchmarks.suite_{name}").run()
    sys.exit(f"Missed: {'; '.join(missed_targets)}" if missed_targets else 0)
