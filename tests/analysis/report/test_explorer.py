"""The upload explorer, from a file to its downloads."""

import base64
import re

import numpy as np
import pytest

import pdlearn as pdl
from pdlearn.analysis.report.result import Report
from pdlearn.base.questions import Question
from pdlearn.widgets.base import File
from pdlearn.widgets.your_own_data import Analysis


def downloads(explorer):
    links = re.findall(r'download="(.*?)" href=".*?base64,(.*?)"', explorer.view.links.value)
    return {name: base64.b64decode(content) for name, content in links}


def answer(explorer, question, label):
    """Choose from the menu under the question that has these words."""
    (menu,) = (m for text, m in explorer.widgets["answers"].menus.items() if question in text)
    (menu.label,) = (option for option, _ in menu.options if label in option)


def uploaded(table, **settings):
    return Analysis(upload=File("mine.csv", table.to_csv(index=False).encode()), **settings)


def test_an_unclear_upload_is_settled_run_and_repeated(table, tmp_path, monkeypatch):
    table = table.rename(columns={"y": 'it\'s "y"'})
    table.insert(0, "z", [*(table.index[1:] % 7), "refused"])
    file = File("my 'data'.csv", table.to_csv(index=False).encode())
    explorer = Analysis()
    explorer.upload = file
    assert "'refused'" in explorer.summary and not downloads(explorer)
    answer(explorer, "'refused'", "no value")
    explorer.leave_out = "site"
    assert 'explain it\'s "y", from 120 rows and 3 features' in explorer.summary
    explorer.run()
    assert isinstance(explorer.result, Report) and not explorer.errors
    files = downloads(explorer)
    assert set(files) == {"report.html", "tables.zip", "analysis.py"}

    monkeypatch.chdir(tmp_path)
    (tmp_path / file.name).write_bytes(file.content)
    exec(files["analysis.py"], {})
    assert (tmp_path / "report.html").read_bytes() == files["report.html"]

    explorer.upload = File("notes.csv", b"\n")
    assert "empty" in explorer.summary and not downloads(explorer)
    explorer.data = "gbsg2.csv"
    assert "event-free at time 1,100" in explorer.summary and not explorer.errors


def test_an_answer_stays_in_view_and_can_be_changed(table):
    explorer = uploaded(table.assign(seen=["01/02/2024", "03/04/2024"] * 60))
    origins = []
    for index in (1, 2):
        (menu,) = explorer.widgets["answers"].menus.values()
        menu.index = index
        origins.append(str(explorer.result.origins["seen"].date()))
    assert sorted(origins) == ["2024-01-02", "2024-02-01"]


def test_the_explorer_asks_what_the_function_asks(table):
    table = table.assign(y=table["y"].abs(), fate=["died", "survived", "left", "lost"] * 30)
    explorer = uploaded(table, target="y", event="fate")
    with pytest.raises(Question) as asked:
        pdl.analyze(table, "y", event="fate")
    ((text, menu),) = explorer.widgets["answers"].menus.items()
    assert text == asked.value.text
    assert [value for _, value in menu.options[1:]] == [a.label for a in asked.value.answers]
    answer(explorer, "event happened", "died")
    assert "fate is 'died' (30 rows)" in explorer.summary
    assert "'left', 'lost', 'survived' are censored" in explorer.summary
    explorer.of_interest = ["died", "left"]
    assert "(60 rows)" in explorer.summary and not explorer.widgets["answers"].menus


def test_a_column_stays_out_until_it_is_put_back(table):
    explorer = uploaded(table, leave_out="x")
    explorer.widgets["leave_out"].value = "site"
    explorer.target = "x"
    assert list(explorer.result.X) == ["treated", "y"]
    explorer.target = "y"
    assert list(explorer.result.X) == ["treated"]
    explorer.widgets["leave_out"].value = "Remove x"
    assert list(explorer.result.X) == ["x", "treated"] and not explorer.errors


def test_a_column_stays_out_while_an_answer_is_changed(table):
    explorer = uploaded(table.assign(seen=["01/02/2024", "03/04/2024"] * 60))
    (menu,) = explorer.widgets["answers"].menus.values()
    menu.index = 1
    explorer.leave_out = "x"
    menu.index = 0
    menu.index = 2
    assert list(explorer.result.X) == ["treated", "site", "seen"]


def test_the_folded_menus_reach_analyze(table):
    rows = np.arange(120)
    table = table.assign(g=rows // 4, w=rows % 3 + 1, k=rows % 2 + 1, z=rows % 5, y=table["y"] > 1)
    same = {"level": 0.9, "scale": "odds_ratio", "population": "overlap", "by": "treated"}
    same |= {"groups": "g", "weights": "w", "frequency": "k", "max_rows": 10**12}
    same |= {"keep": ["x"], "categories": ["z"], "features": ["site"]}
    explorer = uploaded(table, target="y", **same, reference="site = west")
    explorer.run()
    expected = same | {"reference": {"site": "west"}}
    assert {key: explorer.result.call[key] for key in expected} == expected
    explorer.show = "Subgroups"
    assert "The effect of site[north]" in explorer.summary and not explorer.errors


def test_each_remedy_names_a_menu_that_offers_it(table):
    table = table.assign(copy=table["y"], grade=[1, 2, 3] * 40, clinic=table.index // 4)
    explorer = uploaded(table.assign(t=table["y"].abs()), target="t", event="treated")
    remedies = re.findall(r"choose “(.*?)” under (?:More options ▸ )?(.*?)\.", explorer.summary)
    menus = {w.description: w.options for w in explorer.widgets.values() if hasattr(w, "options")}
    assert len(remedies) >= 3 and "=" not in explorer.summary
    assert all(choice in menus[label] for choice, label in remedies)
