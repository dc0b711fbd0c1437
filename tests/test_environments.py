"""The package in fresh processes: short of memory, unable to write, crowded, and killed."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest

import pdlearn as pdl
from pdlearn.base.compiling import NOTICE, UNSAVED_NOTICE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These use Linux's limits")

MTCARS = "import pdlearn as pdl\nX, y = pdl.datasets.load_mtcars()\n"


@pytest.fixture(scope="module")
def start():
    """Start a script in a folder. No process outlives this file's tests."""
    started = []

    def start(script, folder, *, prefix=(), env=None):
        command = [*prefix, sys.executable, "-c", script]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def finish(process):
    """What the script printed, as JSON, and its messages."""
    printed, messages = process.communicate(timeout=600)
    assert process.returncode == 0, messages
    return json.loads(printed), messages


UNDER_A_CAP = """
import json, os, resource
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # as docs/forests.md advises under a cap
# Libraries reserve addresses for each core, so fix their number.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

import pdlearn as pdl, numpy as np, pandas as pd

X, y = pdl.datasets.load_birthwt(target="bwt")
X.assign(bwt=y).to_csv("births.csv", index=False)
report = pdl.analyze(pdl.read_table("births.csv"), "bwt", random_state=0)
found = {"effects": report.effects["estimate"].to_dict(), "page": report.to_html()}

for name, size in {"huge.csv": 1_100_000_000, "large.csv": 900_000_000}.items():
    with open(name, "wb") as file:
        file.truncate(size)  # sparse: it takes no disk
tall = np.random.default_rng(0).random((20_000, 2))
stump = pdl.ForestRegressor(1, max_depth=1).fit(tall, tall[:, 0])
towns = pd.DataFrame({"town": [f"t{i}" for i in range(1001)]})
attempts = {
    "file over 1 GB": lambda: pdl.read_table("huge.csv"),
    "file too large to parse": lambda: pdl.read_table("large.csv"),
    "forest": lambda: pdl.ForestRegressor(6000).fit(tall, tall[:, 0]),
    "curves": lambda: pdl.ice_curves(stump, tall[:10_000], 0),
    "replicates": lambda: pdl.bootstrap_effects(stump, tall, tall[:, 0], n_resamples=150_000_000),
    "levels": lambda: pdl.ForestRegressor().fit(towns, np.arange(1001.0)),
}
for name, attempt in attempts.items():
    try:
        attempt()
    except (MemoryError, ValueError) as error:
        found[name] = f"{type(error).__name__}: {error}"
found["most levels"] = len(pdl.ForestRegressor(2).fit(towns[1:], np.arange(1000.0)).n_leaves_)
found["peak"] = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def capped(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    return finish(start(UNDER_A_CAP, folder))[0] | {"folder": folder}


@pytest.mark.parametrize(
    ("attempt", "opening"),
    [
        ("file over 1 GB", "ValueError: huge.csv is over the limit of 1 GB"),
        ("file too large to parse", "MemoryError: large.csv would need"),
        ("forest", "MemoryError: A forest of 6,000 trees on 20,000 rows would need"),
        ("curves", "MemoryError: ICE curves of 'x0' for 10,000 rows at 10,000 values would need"),
        ("replicates", "MemoryError: The results of 150,000,000 resamples would need"),
        ("levels", "ValueError: Feature 'town' has 1,001 levels, and the limit is 1,000"),
    ],
)
def test_each_limit_refuses_by_name_before_the_work(capped, attempt, opening):
    assert capped[attempt].startswith(opening)
    assert capped["peak"] < 800_000_000


def test_ordinary_work_fits_under_the_cap(capped):
    report = pdl.analyze(pdl.read_table(capped["folder"] / "births.csv"), "bwt", random_state=0)
    assert capped["effects"] == pytest.approx(report.effects["estimate"].to_dict(), rel=1e-9)
    assert "What goes with bwt?" in capped["page"]
    assert capped["most levels"] == 2


@pytest.fixture
def start_read_only(start, tmp_path):
    """Start a script on a copy of the package that has nothing compiled and cannot be written."""
    site = tmp_path / "site"
    source = Path(pdl.__file__).parent
    shutil.copytree(source, site / "pdlearn", ignore=shutil.ignore_patterns("__pycache__"))
    paths = [site, *site.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    # Root obeys permissions once it gives up the capability to override them.
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    check = f"""
        import os, pdlearn
        assert pdlearn.__file__.startswith({str(site)!r})
        assert not os.access(pdlearn.__path__[0], os.W_OK, effective_ids=True)
    """

    def start_read_only(script, home):
        unset = ("NUMBA_", "XDG_", "MPLCONFIGDIR")
        env = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
        env |= {"HOME": str(home), "TMPDIR": str(tmp_path), "PYTHONPATH": str(site)}
        return start(dedent(check) + script, site, prefix=drop * (os.geteuid() == 0), env=env)

    yield start_read_only
    for path in paths:
        path.chmod(0o755)


def test_processes_and_threads_compile_at_once_into_the_home_folder(start_read_only, tmp_path):
    script = MTCARS + dedent("""
        from concurrent.futures import ThreadPoolExecutor

        def curve(_):
            forest = pdl.ForestRegressor(20, random_state=0).fit(X, y)
            return pdl.partial_dependence(forest, X, "wt").values.tolist()

        print(list(ThreadPoolExecutor(3).map(curve, range(3))))
    """)
    X, y = pdl.datasets.load_mtcars()
    forest = pdl.ForestRegressor(20, random_state=0).fit(X, y)
    expected = [pdl.partial_dependence(forest, X, "wt").values.tolist()] * 3

    crowd = [start_read_only(script, home=tmp_path) for _ in range(2)]
    assert [finish(process) for process in crowd] == [(expected, f"{NOTICE}\n")] * 2
    assert list(tmp_path.glob(".cache/numba/**/*.nbi"))
    assert finish(start_read_only(script, home=tmp_path)) == (expected, "")


def test_it_works_when_the_home_folder_is_read_only_too(start_read_only, tmp_path):
    # scikit-learn grows the forest, which spares compiling the grower once more.
    script = MTCARS + dedent("""
        from sklearn.ensemble import RandomForestRegressor

        forest = RandomForestRegressor(5, random_state=0).fit(X, y)
        curve = pdl.partial_dependence(forest, X, "wt", grid=[3.0])
        print([float(curve.values[0]), float(forest.predict(X.assign(wt=3.0)).mean())])
    """)
    (ours, brute_force), messages = finish(start_read_only(script, home=tmp_path / "site"))
    assert ours == pytest.approx(brute_force, abs=1e-9)
    assert messages == f"{UNSAVED_NOTICE}\n"
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_a_killed_bootstrap_resumes_to_the_identical_result(start, tmp_path):
    script = MTCARS + dedent("""
        forest = pdl.ForestRegressor(20, random_state=0).fit(X, y)
        pdl.bootstrap_effects(
            forest, X, y, "wt", n_resamples=10**6, random_state=1, n_jobs=2, checkpoint="run"
        )
    """)
    process, path = start(script, tmp_path), tmp_path / "run"
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    process.kill()
    assert process.wait() == -signal.SIGKILL

    X, y = pdl.datasets.load_mtcars()
    forest = pdl.ForestRegressor(20, random_state=0).fit(X, y)
    with np.load(path) as saved:
        n_saved, n_resamples = saved["done"].sum(), len(saved["done"]) + 100
    asked, done = {"n_resamples": n_resamples, "random_state": 1}, []
    resumed = pdl.bootstrap_effects(
        forest, X, y, "wt", **asked, checkpoint=path, progress=lambda n, _: done.append(n)
    )
    unbroken = pdl.bootstrap_effects(forest, X, y, "wt", **asked, n_jobs=1)
    assert done[0] == n_saved > 0
    pd.testing.assert_frame_equal(resumed.replicates, unbroken.replicates, check_exact=True)


def test_importing_changes_no_setting_of_another_library(start, tmp_path):
    script = """
import json, os, resource, warnings
resource.setrlimit(resource.RLIMIT_AS, (10**11, 10**11))
import matplotlib, numba, numpy, pandas, pyarrow, sklearn.ensemble, threadpoolctl

def settings():
    return {
        "environment": dict(os.environ),
        "warnings": repr(warnings.filters),
        "numpy": repr([numpy.geterr(), numpy.get_printoptions()]),
        "pandas": pandas.describe_option(_print_desc=False),
        "matplotlib": repr(matplotlib.rcParams),
        "scikit-learn": sklearn.get_config(),
        "numba": numba.config.CACHE_DIR,
        "arrow": pyarrow.default_memory_pool().backend_name,
        "threads": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
    }

before = settings()
import pdlearn
for name in pdlearn.__all__:
    getattr(pdlearn, name)
print(json.dumps([before, settings()]))
"""
    (before, after), _ = finish(start(script, tmp_path))
    assert after == before
