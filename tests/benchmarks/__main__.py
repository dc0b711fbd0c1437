"""Run the benchmarks, each part in a process of its own. See docs/performance.md.

    python -m tests.benchmarks [PART ...]

Prints Markdown tables, and exits with status 1 if a figure misses its target.
"""

import subprocess
import sys

PARTS = [
    *("engine", "methods", "debiased", "causal", "outcomes", "scaling"),
    *("interfaces", "analyze", "long_table", "first_run", "course"),
]

parts = sys.argv[1:] or PARTS
if not set(parts) <= set(PARTS):
    sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
statuses = [subprocess.call([sys.executable, "-m", f"{__package__}.{part}"]) for part in parts]
sys.exit(any(statuses))
