"""Each module here with a `main` function is a benchmark, and its parameters are the options."""

import sys
from importlib import import_module
from pathlib import Path

import cyclopts

files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
names = [file.stem for file in files if "\ndef main(" in file.read_text(encoding="utf-8")]

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"usage: python -m benchmarks {{{','.join(names)}}} [--help]")
    main = import_module(f"benchmarks.{sys.argv[1]}").main
    cyclopts.App(name=f"benchmarks {sys.argv[1]}", default_command=main)(sys.argv[2:])
