"""`python -m benchmarks NAME [--json]`. docs/performance.md holds the results."""

import argparse
import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any

NAMES = ("walk", "command", "surfaces", "population", "train", "small", "practice")


def show(results: Mapping[str, Any], indent: str = "") -> None:
    for name, value in results.items():
        if isinstance(value, Mapping):
            print(f"{indent}{name}")
            show(value, indent + "  ")
        else:
            print(
                f"{indent + name:<44}{value:.4g}"
                if isinstance(value, float)
                else f"{indent + name:<44}{value}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("name", nargs="?", choices=NAMES, help="default: all of them")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    names = [options.name] if options.name else NAMES
    results = {name: import_module(f"benchmarks.{name}").run() for name in names}
    if options.json:
        print(json.dumps(results[options.name] if options.name else results, allow_nan=False))
    else:
        show(results)


if __name__ == "__main__":
    main()
