"""Size, style and text; keys that are refused; `plot --set`, and the figure as a matplotlib object."""

import io
import re
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest
from conftest import ROOT, write
from figure_checks import assert_legible, curves, visible_texts
from PIL import Image

import advreg_cli
from advreg_cli import InputError, figure
from advreg_cli.config.experiment import load_experiment
from advreg_cli.plotting.render import compact_png, standard_figure, update_figures

CONFIG = {
    "realizations": 3,
    "data": {"model": "isotropic", "n": 20, "m": [5, 10, 40, 80]},
    "estimator": ["min-norm", {"name": "ridge", "penalty": [0.1, 1]}],
    "attack": {"p": 2, "delta": 0.1},
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return advreg_cli.run(CONFIG, out=tmp_path_factory.mktemp("out"), name="x", jobs=1)


@pytest.fixture
def stored(table, tmp_path):
    """A folder of results that a test may write in."""
    return shutil.copytree(table.folder, tmp_path / "x")


def saved(drawn, kind):
    file = io.BytesIO()
    drawn.savefig(file, format=kind)
    return file.getvalue()


def test_a_column_figure_has_its_exact_size_and_is_legible(table):
    title = "A heading that is a good deal longer than the one column of a journal that the figure has"
    drawn = figure(table, size=(3.25, 2.4), title=title, panels=[{"y": "risk"}, {"y": "adv_risk"}])
    assert_legible(drawn)
    pdf = saved(drawn, "pdf")
    # A PDF measures in points, 72 to the inch.
    assert re.search(rb"/MediaBox \[ 0 0 234 172\.8 \]", pdf) and b"/Type3" not in pdf


def test_a_size_with_no_room_is_refused(table):
    with pytest.raises(InputError, match="no room"):
        figure(table, size=(1.2, 1), columns="penalty", rows="estimator")


def test_style_sets_the_type_and_the_colours(table):
    drawn = figure(table, style={"font.size": 12, "axes.prop_cycle": ["red", "black", "#008080"]})
    assert {text.get_fontsize() for text in visible_texts(drawn)} == {12}
    assert [line.get_color() for line in curves(drawn.axes[0]).values()] == ["#ff0000", "#000000", "#008080"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"style": {"text.usetex": True}}, "not one of the settings of appearance"),
        ({"style": {"backend": "module://mine"}}, "not one of the settings of appearance"),
        ({"style": {"path.effects": "Normal()"}}, "not one of the settings of appearance"),
        ({"style": {"mathtext.rm": ":file=font.ttf"}}, "not one of the settings of appearance"),
        ({"style": {"axes.prop_cycle": "cycler('color', ['r'])"}}, "list of colours"),
        ({"style": "paper.mplstyle"}, "expected matplotlib settings"),
        ({"style": {"font.size": "big"}}, "font.size cannot be"),
        ({"style": {"savefig.dpi": 1e6}}, "between 30 and 1200"),
        ({"size": 3.25}, "two numbers"),
        ({"size": [82, 60]}, "less than or equal to 40"),
        ({"wrap": 2}, "`wrap` has no effect"),
        ({"x": "ratio", "along": "penalty"}, "`along` has no effect"),
        ({"y": "risk", "theory": "band"}, "no `band` for risk"),
        ({"y": "predicted_risk", "summary": "mean"}, "`summary` has no effect"),
        ({"y": "risk", "panels": [{"y": "norm_1"}]}, "`y` has no effect"),
        ({"x": "ratio", "y": "penalty", "heat": "risk", "marks": "band"}, "`marks` has no effect"),
        ({"yscale": "log", "ylim": [0, 1]}, "logarithmic axis cannot show"),
        ({"marks": "none", "theory": "none"}, "nothing to draw"),
        ({"columns": "risk"}, "needs a key"),
        ({"y": "rsik - 1"}, "Did you mean 'risk'"),
    ],
)
def test_bad_settings_are_refused_before_a_run_and_when_restyling(table, settings, message):
    with pytest.raises(InputError, match=message):
        load_experiment(CONFIG | {"figure": settings})
    with pytest.raises(InputError, match=message):
        figure(table, **settings)


def test_a_stored_key_without_effect_does_not_stop_the_drawing(stored):
    """advreg 0.1 accepted it."""
    results = advreg_cli.load(stored)
    results.meta["config"]["figure"] = {"wrap": "2", "along": "penalty"}
    assert len(curves(figure(results).axes[0])) == 3


def test_restyling_may_leave_a_stored_key_without_effect(stored):
    results = advreg_cli.load(stored)
    results.meta["config"]["figure"] = {"theory": ["line", "band"]}
    assert figure(results, y="risk").axes[0].get_ylabel() == "risk"


def test_a_where_that_matches_nothing_names_the_values(table):
    with pytest.raises(InputError, match=r"penalty is 0\.1, 1"):
        figure(table, where={"penalty": 5})


def test_dollar_signs_are_text_unless_math_is_asked_for(table):
    def svg(**settings):
        return saved(figure(table, xlabel=r"$\beta$", style={"svg.fonttype": "none"}, **settings), "svg").decode()

    assert r">$\beta$</text>" in svg()
    assert r">$\beta$</text>" not in svg(math=True)
    with pytest.raises(InputError, match="cannot be typeset"):
        figure(table, xlabel=r"$\nosuchcommand$", math=True)


def test_characters_come_from_any_installed_font_or_get_a_note(table):
    with warnings.catch_warnings(action="error", category=UserWarning):
        warnings.filterwarnings("ignore", ".* deprecated.* use")  # pyparsing, under an old matplotlib
        saved(figure(table, title=r"שלום $\beta$", math=True), "png")  # DejaVu Sans has Hebrew, and STIX has not
    with pytest.warns(UserWarning, match="no installed font has") as caught:
        saved(figure(table, title="\u0378 $x^2$", math=True), "png")  # Unicode assigns it to nothing
    assert not [warning for warning in caught if "Glyph" in str(warning.message)]


def test_the_figure_can_be_changed_and_shows_in_a_notebook(table):
    drawn = figure("x", out=table.folder.parent)
    drawn.axes[0].set(title="Later", ylabel="two\nlines")
    drawn.suptitle("A heading")
    drawn.set_size_inches(3.4, 3)
    drawn.tight_layout()
    assert_legible(drawn)
    assert len({tuple(text.get_fontfamily()) for text in visible_texts(drawn)}) == 1
    assert Image.open(io.BytesIO(drawn._repr_png_()[0])).size == (680, 600)


def test_threads_get_the_same_figure_and_leave_the_settings_as_they_were(table):
    expected = saved(figure(table), "png")
    with matplotlib.rc_context({"font.size": 20, "axes.grid": True}):
        before, filters = dict(matplotlib.rcParams.copy()), list(warnings.filters)
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(lambda _: saved(figure(table), "png"), range(3))) == {expected}
        assert dict(matplotlib.rcParams.copy()) == before and warnings.filters == filters


def test_plot_restyles_for_one_drawing_and_the_report_leaves_that_alone(advreg, stored):
    results = (stored / "results.npz").read_bytes()
    standard = standard_figure(stored)
    advreg("plot", stored, "--set", "figure.size=[3.25, 2.4]", "--set", "figure.style.savefig.dpi=100")
    assert standard_figure(stored) == standard
    assert Image.open(stored / "x.png").size == (325, 240)
    assert (stored / "results.npz").read_bytes() == results

    assert [outcome.drawn for _ in range(2) for outcome in update_figures([stored])] == [True, False]
    assert {kind: (stored / f"x.{kind}").read_bytes() for kind in standard} == standard
    assert Image.open(io.BytesIO(compact_png(standard["png"]))).convert("RGB").getpixel((0, 0)) == (255, 255, 255)

    (refused,) = update_figures([stored], overrides=["data.n=5"])
    assert "can only be restyled" in refused.error.message


def test_no_format_goes_on_showing_an_earlier_table(stored):
    list(update_figures([stored], ["svg"]))
    earlier = (stored / "x.svg").read_bytes()
    shutil.copy(ROOT / "tests/formats/results-1/results.npz", stored)
    list(update_figures([stored], ["png"]))
    assert (stored / "x.svg").read_bytes() != earlier


def test_the_examples_of_the_manual_are_drawn(folder):
    page = (ROOT / "docs/figures.md").read_text(encoding="utf-8")
    for number, text in enumerate(re.findall(r"^```yaml\n(.*?)^```", page, re.S | re.M)):
        assert_legible(figure(advreg_cli.run(write(f"{number}.yaml", text), overrides=["realizations=2"], jobs=1)))
    (program,) = re.findall(r"^```python\n(.*?)^```", page, re.S | re.M)
    exec(program, {})
    assert (folder / "excess.pdf").read_bytes().startswith(b"%PDF")
