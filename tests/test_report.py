"""What the report's page says, read from its HTML. test_report_in_browser.py tests how it looks and behaves."""

import csv
import html
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import advreg_cli
from advreg_cli.plotting.render import update_figures
from advreg_cli.report.page import write_report
from advreg_cli.report.papers import papers, refuted_markdown
from advreg_cli.results.store import find_results

OWN_CONFIG = """\
# A comment, with <i>markup</i>.
title: <script>alert(1)</script> costs $5
realizations: 3
data: {model: isotropic, n: 20, ratio: [0.2, 0.5, 2]}
claims:
  - {says: <b>small</b>, of: risk, at_most: 0.5}
  - {says: far out, of: risk, at: 100, at_most: 99}
"""


def report_on(out):
    errors = write_report(find_results([], out), out / "report.html")
    return (out / "report.html").read_text(encoding="utf-8"), errors


def section_of(page, name):
    return re.search(rf'<section id="{re.escape(name)}">.*?</section>', page, re.S)[0]


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """The paper's Fig. 5, an overridden Fig. 1, and a config of the user's that is named fig3."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "fig3.yaml").write_text(OWN_CONFIG, encoding="utf-8")
    out = folder / "outputs"
    advreg_cli.run("fig5", out=out, jobs=1)
    advreg_cli.run("fig1", out=out, jobs=1, overrides=["data.n=20", "realizations=2"])
    advreg_cli.run(folder / "fig3.yaml", out=out, jobs=1)
    return out


@pytest.fixture(scope="module")
def page(out):
    page, errors = report_on(out)
    assert errors == []
    return page


def test_it_opens_with_its_source_and_with_what_these_results_refute(page):
    opening = text_of(page[page.index("<body") : page.index("<section")])
    assert "Antônio H. Ribeiro and Thomas B. Schön" in opening and "1 of the 20 figures" in opening
    statements = papers().statements
    assert statements["conjecture-10"].correction in opening
    assert statements["linf-risk-only-worsens"].correction not in opening, "an overridden run refutes nothing"
    assert "Moniri" not in opening


def test_only_an_unchanged_bundled_config_is_named_as_in_the_paper(page):
    headings = [text_of(heading) for heading in re.findall(r"<section.*?<h2><a.*?</a>", page, re.S)]
    assert headings == ["Fig. 5", "fig1", "fig3"]
    overridden = text_of(section_of(page, "fig1"))
    assert "not the paper's Fig. 1" in overridden
    assert "advreg run fig1 --set data.n=20 --set realizations=2 --plot" in overridden
    assert "not the paper's Fig. 3" in text_of(section_of(page, "fig3"))


def test_unmet_claims_are_named_before_the_figures(page):
    attention = text_of(re.search(r'id="report/attention">(.*?)</div>', page, re.S)[1])
    assert "fail <b>small</b>" in attention and "undecided far out" in attention


def test_users_text_stays_text_and_the_config_is_as_written(page):
    assert not re.search("<script|<b>small|<i>markup", page)
    assert html.unescape(re.search("<pre>(.*?)</pre>", section_of(page, "fig3"), re.S)[1]) == OWN_CONFIG


def test_the_table_of_values_has_the_medians_and_quartiles_of_the_draws(page, out):
    results = advreg_cli.load(out / "fig3")
    rows = [line.split("<td>")[1:] for line in section_of(page, "fig3").splitlines() if line.startswith("<tr><td>")]
    expected = [
        [ratio, *np.quantile(results["risk"][results["ratio"] == ratio], [0.5, 0.25, 0.75])] for ratio in (0.2, 0.5, 2)
    ]
    np.testing.assert_allclose(np.array(rows, dtype=float)[:, :4], expected, rtol=1e-4)


def test_the_page_loads_nothing_and_its_downloads_are_the_stored_figure_and_table(page, out):
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)', page))
    links = {link for link in re.findall(r'href="([^"]*)', page) if not link.startswith(("#", "data:"))}
    assert links == {f"report-files/{name}.{kind}" for name in ("fig1", "fig3", "fig5") for kind in ("pdf", "csv")}
    assert (out / "report-files/fig5.pdf").read_bytes() == (out / "fig5/fig5.pdf").read_bytes()
    with (out / "report-files/fig3.csv").open(encoding="utf-8") as file:
        assert [float(row["risk"]) for row in csv.DictReader(file)] == advreg_cli.load(out / "fig3")["risk"].tolist()


def test_damaged_results_are_named_and_their_old_downloads_go(page, out, tmp_path):
    copy = Path(shutil.copytree(out, tmp_path / "outputs"))
    (copy / "fig1/results.npz").write_bytes(b"not an archive")
    page, errors = report_on(copy)
    assert len(errors) == 1 and "Not shown:" in page and "damaged" in page
    assert section_of(page, "fig5") and not list(copy.glob("report-files/fig1.*"))


def test_a_restyled_figure_is_left_alone_and_the_report_has_the_config_s_own(page, out, tmp_path):
    copy = Path(shutil.copytree(out / "fig3", tmp_path / "fig3"))
    list(update_figures([copy], overrides=["figure.yscale=linear"]))
    restyled = (copy / "fig3.pdf").read_bytes()
    report_on(tmp_path)
    assert (copy / "fig3.pdf").read_bytes() == restyled
    assert (tmp_path / "report-files/fig3.pdf").read_bytes() == (out / "fig3/fig3.pdf").read_bytes() != restyled


def test_results_of_format_1_are_reported(tmp_path):
    shutil.copytree(ROOT / "tests/formats/results-1", tmp_path / "results-1")
    page, errors = report_on(tmp_path)
    assert errors == [] and "with its ranges and defaults spelled out" in section_of(page, "results-1")


def test_the_manual_lists_the_same_refuted_statements():
    assert refuted_markdown() in (ROOT / "docs/papers.md").read_text(encoding="utf-8")
