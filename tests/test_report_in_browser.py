"""The report of all 25 figures in Chromium, at a laptop's size and a phone's. `make test-browser` runs this.

The figures come from outputs/, where `make all-figures` has cached them. Screenshots go in outputs/screenshots.
"""

import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright

import advreg_cli
from advreg_cli.config.bundled import bundled_configs
from advreg_cli.config.experiment import load_experiment
from advreg_cli.report.page import write_report
from advreg_cli.runner.run import Run

pytestmark = pytest.mark.browser

SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}
SCREENSHOTS = ROOT / "outputs/screenshots"
FAILING_ESTIMATOR = """
def fit(X, y):
    if X.shape[1] == 40:
        raise ValueError("<u>too wide</u>")
    return X.T @ y / len(y)
"""
AWKWARD_CONFIG = f"""
title: <img src=x onerror=alert(1)> {"VeryLongWord" * 12}
caption: </figcaption><script>document.title = "ran"</script>
realizations: 3
data: {{model: isotropic, n: 20, m: [5, 10, 40]}}
estimator: [min-norm, mine.py:fit]
claims:
  - {{says: The risk is <b>tiny</b>, of: risk, where: {{estimator: min-norm}}, at_most: 0.1}}
  - {{says: The risk is positive, of: risk, at_least: 0}}
"""
AWKWARD_NAME = "my run #2 & 50% ü"
# The contrast ratio that WCAG 2 asks of ordinary text, at level AA.
LEAST_CONTRAST = 4.5


@pytest.fixture(scope="module")
def reproduction(tmp_path_factory):
    runs = Run([load_experiment(name) for name in bundled_configs()], ROOT / "outputs").finish()
    path = tmp_path_factory.mktemp("reproduction") / "report.html"
    assert write_report([stored.results.folder for stored in runs], path) == []
    return path


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A report with an overridden run, and with a run that is incomplete, fails a claim and has awkward text."""
    folder = tmp_path_factory.mktemp("troubled")
    (folder / "mine.py").write_text(FAILING_ESTIMATOR, encoding="utf-8")
    (folder / f"{AWKWARD_NAME}.yaml").write_text(AWKWARD_CONFIG, encoding="utf-8")
    overridden = advreg_cli.run("fig3", out=folder, jobs=1, overrides=["data.n=30"])
    (awkward,) = Run([load_experiment(folder / f"{AWKWARD_NAME}.yaml")], folder).finish()
    assert write_report([overridden.folder, awkward.results.folder], folder / "report.html") == []
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH: `make test-browser` installs it"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def page(browser, screen):
    """An offline page. The test fails if it logs anything to the console, or asks for more than a local file."""
    context = browser.new_context(viewport=SCREENS[screen], has_touch=screen == "phone", offline=True)
    page, complaints = context.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("requestfailed", lambda request: request.is_navigation_request() or complaints.append(request.url))
    yield page
    context.close()
    assert complaints == []


def screenshot(page, name):
    page.screenshot(path=SCREENSHOTS / f"{name}.png")


def assert_no_sideways_scrolling(page):
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def contrast(first, second):
    """WCAG 2's contrast ratio of two colours such as `rgb(1, 2, 3)`."""

    def luminance(colour):
        levels = [int(level) / 255 for level in colour.removeprefix("rgb(").removesuffix(")").split(",")]
        red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted([luminance(first), luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def test_the_page_is_small_and_shows_everything_with_no_other_file(page, reproduction, screen, tmp_path):
    assert reproduction.stat().st_size < 5_000_000
    page.goto(Path(shutil.copy(reproduction, tmp_path)).as_uri())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") == 25
    expect(page.locator(".refutations > li")).to_have_count(6)
    screenshot(page, f"{screen}-opening")
    assert_no_sideways_scrolling(page)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert_no_sideways_scrolling(page)
    page.locator("#fig9 .values").scroll_into_view_if_needed()
    screenshot(page, f"{screen}-values")


def test_anchors_lead_to_their_figures(page, reproduction, screen):
    page.goto(f"{reproduction.as_uri()}#fig9")
    expect(page.locator("#fig9 h2")).to_contain_text("Fig. 9")
    expect(page.locator("#fig9 h2")).to_be_in_viewport()
    screenshot(page, f"{screen}-fig9")
    page.locator("#fig9").get_by_role("link", name="Back to the list").click()
    screenshot(page, f"{screen}-contents")
    page.locator("nav").get_by_role("link", name="Fig. S.10").click()
    expect(page.locator("#figS10 h2")).to_be_in_viewport()
    targets = page.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].map(link => link.hash.slice(1))")
    assert set(targets) <= set(page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)"))


def test_a_figure_is_enlarged_and_closed_by_pointer_and_by_keyboard(page, reproduction, screen):
    page.goto(f"{reproduction.as_uri()}#figS3")
    image = page.locator("#figS3 img")
    place = image.bounding_box()

    page.keyboard.press("Tab")  # the link in the heading
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert image.bounding_box()["width"] > 1.3 * place["width"]
    screenshot(page, f"{screen}-enlarged")
    page.keyboard.press("Escape")
    assert image.bounding_box()["width"] == place["width"]
    expect(page.locator("#figS3 button")).to_be_focused()

    image.click()
    assert image.bounding_box()["width"] > 1.3 * place["width"]
    page.locator("#figS3").get_by_text("Close", exact=True).click()
    assert image.bounding_box()["width"] == place["width"]
    expect(image).to_be_in_viewport()


def test_the_data_and_the_pdf_can_be_downloaded(page, reproduction):
    page.goto(f"{reproduction.as_uri()}#fig9")
    with page.expect_download() as download:
        page.locator("#fig9").get_by_role("link", name="full data").click()
    lines = download.value.path().read_text(encoding="utf-8").splitlines()
    assert "adv_risk" in lines[0].split(",") and len(lines) == 1 + 60 * 4 * 6  # ratios, estimators, draws

    # From a local page, Chromium shows a PDF in its viewer instead of saving it.
    with page.expect_response(lambda response: response.url.endswith("fig9.pdf")) as opened:
        page.locator("#fig9").get_by_role("link", name="PDF").click()
    assert opened.value.ok and opened.value.headers["content-type"] == "application/pdf"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_trouble_is_plain_to_see_and_users_text_stays_text(page, troubled, screen, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(troubled.as_uri())
    attention = page.locator('[id="report/attention"]')
    expect(attention).to_be_in_viewport()
    for words in (
        "not the paper's Fig. 3",
        "incomplete",
        "<u>too wide</u>",
        "fail The risk is <b>tiny</b>",
        "undecided",
    ):
        expect(attention).to_contain_text(words)
    assert page.locator("script, u, [onerror]").count() == 0
    assert_no_sideways_scrolling(page)
    screenshot(page, f"{screen}-{scheme}-trouble")

    attention.get_by_role("link", name=AWKWARD_NAME).first.click()
    awkward = page.locator("section:target")
    expect(awkward.locator(".alert")).to_be_in_viewport()
    screenshot(page, f"{screen}-{scheme}-incomplete")
    with page.expect_download() as download:
        awkward.get_by_role("link", name="full data").click()
    assert download.value.suggested_filename == f"{AWKWARD_NAME}.csv"

    colours = page.evaluate("[...document.querySelectorAll('a, p, td, .outcome')].map(e => getComputedStyle(e).color)")
    for holder in (page.locator("body"), attention):
        background = holder.evaluate("element => getComputedStyle(element).backgroundColor")
        assert min(contrast(colour, background) for colour in set(colours)) >= LEAST_CONTRAST
        assert (contrast(background, "rgb(0, 0, 0)") < 2) == (scheme == "dark")


def test_dark_mode_keeps_figures_on_white_and_print_is_dark_on_light(page, reproduction, screen):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{reproduction.as_uri()}#fig1")
    expect(page.locator("#fig1 img")).to_have_css("background-color", "rgb(255, 255, 255)")
    screenshot(page, f"{screen}-dark-fig1")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#fig1 .enlarge")).to_be_hidden()
    expect(page.locator("#fig1 .command")).to_be_visible()
    if screen == "laptop":
        page.pdf(
            path=SCREENSHOTS / "printed.pdf",
            format="A4",
            margin=dict.fromkeys(["top", "bottom", "left", "right"], "15mm"),
        )
