"""The report in a real browser: offline, safe with any column name, and with a what-if panel that equals predict."""

import io
import os
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from explain.planted import TASKS
from playwright.sync_api import sync_playwright
from studies import ROOT, castwise, small_table

from castwise.advise.what_if import panel
from castwise.files import plain
from castwise.report.answers import answers, headline
from castwise.report.page import render
from castwise.report.sheet import Sheet

SCRIPT = "</script><script>window.ran=1</script>"
LEVEL = "<img src=x onerror=window.ran=1>"
TARGET, QUOTED = "</script>Hardness <b>", 'it\'s "hot" & {{ 1 }}'
NAMES = {"SteadySpeed": SCRIPT, "MeltTemp": "Power [W]", "Zn": "a$b_c$"}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test that uses it if the page asks for anything, complains, or runs the user's text."""
    page, asked, complaints = browser.new_page(offline=True), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    yield page
    assert page.evaluate("window.ran") is None
    assert [url for url in asked if url != page.url and not url.startswith("data:")] == []
    assert complaints == []
    page.close()


@pytest.fixture(scope="module")
def study(browser, tmp_path_factory):
    folder, table, random = tmp_path_factory.mktemp("browser"), small_table(), np.random.default_rng(0)
    table[QUOTED] = random.choice([LEVEL, "plain", "other"], len(table))
    mean = 60 * table["SteadySpeed"] + table["MeltTemp"] + 8 * table["Zn"] + 25 * (table[QUOTED] == LEVEL)
    table[TARGET] = (mean - 700 + random.normal(0, 4, len(table))).round(1)
    table = table.drop(columns="Cracked").rename(columns=NAMES)
    table.to_csv(folder / "casts.csv", index=False)
    options = ["--effort", "quick", "--set", "models=[ridge]", "--set", "figures.dpi=60"]
    castwise("run", folder / "casts.csv", "--target", TARGET, "--out", folder / "out", *options)
    return folder, table


def wander(page, table, first_row):
    """Moves the sliders of several casts by keyboard. Gives each cast as shown, and what the panel said of it."""
    random, casts, said = np.random.default_rng(0), [], []
    for choice in (0, 4, 9):
        page.select_option("#what-if-cast", index=choice)
        row = int(page.input_value("#what-if-cast").split(":")[0].removeprefix("Row ")) - first_row
        for move in range(6):
            names, values = (page.locator(f"#what-if .slider {tag}").all_inner_texts() for tag in ("span", "output"))
            casts.append({**table.iloc[row], **dict(zip(names, values, strict=True))})
            said.append({part: page.inner_text(f"#what-if-{part}") for part in ("value", "detail", "domain")})
            slider = page.locator("#what-if .slider input").nth(move % len(names))
            slider.press(random.choice(["Home", "End", "ArrowLeft", "ArrowRight"]))
    return pd.DataFrame(casts), pd.DataFrame(said)


def test_names_are_shown_as_typed_and_every_picture_loads(page, study):
    page.goto((study[0] / "out" / "report.html").as_uri())
    assert page.inner_text("h1") == f"Predicting {TARGET}"
    assert set(page.locator("#what-if .slider span").all_inner_texts()) == {*NAMES.values(), QUOTED}
    assert all(name in page.inner_text("#main-drivers") for name in NAMES.values())
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.set_viewport_size({"width": 420, "height": 800})
    assert page.evaluate(
        "(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.getElementById('what-if'))"
    )


def test_the_page_shows_no_internal_names(page, study):
    page.goto((study[0] / "out" / "report.html").as_uri())
    scores = page.locator("#table-metrics table").text_content()
    assert "RMSE" in scores and "_" not in scores and "ridge" not in scores


@pytest.mark.parametrize(("r2", "word", "end"), [(0.29, "Roughly", "but only roughly."), (0.8, "Yes", "like these.")])
def test_slight_skill_is_called_rough(r2, word, end):
    task, scores = TASKS["regression"], {"metric": ["mae", "r2"], "value": [1, r2], "low": 0, "high": 2, "no_skill": 3}
    questions = pd.DataFrame({"question": "known_alloys", "verdict": "skill", **scores})
    settings = {"group": [], "validation": {"also_group": []}}
    (answer,) = answers(task, questions, {"own": "known_alloys", "has_composition": False}, settings)
    assert answer.word == word and headline(task, answer).endswith(end)


def test_the_panel_equals_predict(page, study):
    folder, table = study
    page.goto((folder / "out" / "report.html").as_uri())
    casts, said = wander(page, table, first_row=2)
    casts.to_csv(folder / "moved.csv", index=False)
    found = pd.read_csv(io.StringIO(castwise("predict", folder / "out", folder / "moved.csv").stdout))
    assert LEVEL in set(casts[QUOTED])
    assert said["value"].nunique() > 10
    assert list(said["value"]) == [f"{value:.1f}" for value in found["prediction"]]
    assert list(said["detail"]) == [f"90% interval: {row.low:.1f} to {row.high:.1f}" for row in found.itertuples()]
    assert list(said["domain"].str.startswith("Inside")) == list(found["in_domain"])
    page.click("#what-if-reset")
    assert page.inner_text("#what-if-value") == said["value"].iloc[-6]


def test_a_panel_of_classes_moves_the_balance_and_derived_columns_and_leaves_the_domain(page, tmp_path):
    table = small_table(120).assign(Mg=lambda casts: (casts["Zn"] / 3 + casts["Mg"] / 10).round(2))
    table["Al"] = (100 - table[["Si", "Mn", "Zn", "Mg"]].sum(axis=1)).round(2)
    fit = runpy.run_path(str(ROOT / "benchmarks" / "advice.py"))["fit"]
    predictor = fit(table, "Cracked", models=["warped_linear"], derived={"Ratio": "Zn / Mg"})
    content = plain(panel(predictor, ["Al", "Ratio", "SteadySpeed"], np.arange(len(table))))
    assert content["sliders"] == ["Zn", "Mg", "SteadySpeed"]
    sheet = Sheet(what_if=content, task=content["task"])
    (tmp_path / "panel.html").write_text(render("what_if.html", sheet=sheet), encoding="utf-8-sig")
    page.goto((tmp_path / "panel.html").as_uri())
    casts, said = wander(page, table, first_row=0)
    found = predictor.predict(casts.assign(Al="bal."))
    assert list(said["value"]) == [f"{value:.3f}" for value in found["probability"]]
    assert list(said["detail"]) == [f"Prediction: {label}" for label in found["prediction"]]
    assert list(said["domain"].str.startswith("Inside")) == list(found["in_domain"])
    assert found["in_domain"].nunique() == 2
