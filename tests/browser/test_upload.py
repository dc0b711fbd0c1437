"""An upload in lesson 13 leads to a downloaded report."""

from importlib.resources import files

import pandas as pd
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, Lesson


def test_an_upload_leads_to_a_downloaded_report(page, url, tmp_path):
    cars = pd.read_csv(files("pdlearn.datasets") / "mtcars.csv")
    path = tmp_path / "my cars.csv"
    cars.rename(columns={"mpg": "<b>Größe</b>"}).to_csv(path, sep=";", decimal=",", index=False)

    lesson = Lesson(page, url.format("lab/tree/notebooks/13_your_own_data.ipynb") + "&reset")
    lesson.run_all()
    explorer, summary = lesson.explorers.first, lesson.notebook.get_by_role("status").first
    with page.expect_file_chooser() as chooser:
        explorer.get_by_role("button", name="Upload").click()
    chooser.value.set_files(path)
    expect(summary).to_contain_text("from 32 rows")
    explorer.get_by_label("Target").select_option(label="<b>Größe</b>")
    expect(summary).to_contain_text("explain <b>Größe</b>")
    explorer.get_by_role("button", name="Run").click()

    link = lesson.notebook.get_by_role("link", name="Download the report")
    expect(link).to_be_visible(timeout=PATIENCE * 1000)
    with page.expect_download() as download:
        link.click()
    download.value.save_as(tmp_path / "report.html")
    explorer.get_by_label("After the run, show").select_option(label="Notes and code")
    expect(summary).to_contain_text("pdl.analyze(")
    assert "\n    table,\n" in summary.inner_text()
    expect(lesson.errors).to_have_count(0)

    report = page.context.browser.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("h1")).to_have_text("What goes with <b>Größe</b>?")
    expect(report.locator("body")).to_contain_text("32 rows and 10 features from my cars.csv")
    widths = report.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert len(widths) == 13 and all(widths)
