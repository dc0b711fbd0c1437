import re
from pathlib import Path

import pytest

from pdlearn.cli import main

pytest.importorskip("myst_nb", reason="needs the extra 'site'")


@pytest.fixture(autouse=True)
def checkout(in_an_empty_folder):
    Path("docs/instructors").mkdir(parents=True)
    Path("notebooks").mkdir()
    Path("docs/instructors/a.md").write_text("# A\n\n## Part one\n")


def test_a_broken_link_stops_the_build(capfd):
    Path("README.md").write_text("# Top\n\n[a](docs/absent.md) [b](docs/instructors/a.md#two)\n")
    assert main(["site"]) == 1
    errors = capfd.readouterr().err
    assert "absent" in errors and "'two'" in errors and not Path("build").exists()


def test_a_folder_of_other_files_is_left_alone(capsys):
    Path("README.md").write_text("# Top\n")
    assert main(["site", "docs"]) == 1
    assert "left alone" in capsys.readouterr().err and not Path("docs/index.html").exists()


def test_a_site_is_built_and_built_again():
    for title in ("First", "Second"):
        Path("README.md").write_text(f"# {title}\n\n[The guide](docs/instructors/)\n")
        assert main(["site"]) == 0
        page = Path("build/site/index.html").read_text("utf-8")
        assert f"<h1>{title}" in page
    assert re.search(r'href="docs/instructors/a.html"[^>]*>(<span[^>]*>)?The guide', page)
    assert [path.name for path in Path("build").iterdir()] == ["site"]
