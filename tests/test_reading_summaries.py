"""Totals and other statistics are not observations, and observations are not mistaken for them."""

import numpy as np
import pandas as pd
import pytest
from reading import read, refusal, values

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def sites():
    rng = np.random.default_rng(0)
    numbers = {"a": rng.normal(10, 2, 12).round(1), "b": rng.integers(0, 9, 12), "y": rng.normal(50, 9, 12).round(2)}
    return pd.DataFrame(numbers, index=[f"site {i}" for i in range(12)])


def row(label, statistics):
    return statistics.round(2).to_frame(label).T


def assert_reads_as(frame, observations, index=True):
    frame.to_csv("t.csv", index=index)
    frame.to_excel("t.xlsx", index=index)
    frame.to_parquet("t.parquet", index=index)
    for name in ("t.csv", "t.xlsx", "t.parquet"):
        sheet = read(name)
        assert values(sheet) == observations.to_dict("list")
        assert f"left out {len(frame) - len(observations)} row(s) with totals" in sheet.notes[0]


@pytest.mark.parametrize("label", ["Total", "GRAND TOTAL:", "Total of all sites", "Yhteensä", ""])
def test_a_total_in_any_language(sites, label):
    assert_reads_as(pd.concat([sites, row(label, sites.sum())]), sites)


def test_summaries_without_a_label(sites):
    assert_reads_as(pd.concat([sites, row("", sites.sum()), row("", sites.mean())]), sites, index=False)


def test_a_total_on_top(sites):
    assert_reads_as(pd.concat([row("Total", sites.sum()), sites]), sites)


def test_a_block_of_statistics(sites):
    assert_reads_as(pd.concat([sites, sites.agg(["count", "mean", "median", "std", "min", "max"]).round(2)]), sites)


@pytest.mark.parametrize(
    ("label", "statistic"), [("Subtotal", "sum"), ("Group {} total", "sum"), ("Average", "mean"), ("", "sum")]
)
def test_subtotals(sites, label, statistic):
    parts = []
    for number, group in enumerate([sites[:4], sites[4:9], sites[9:]]):
        parts += [group, row(label.format(number), group.agg(statistic))]
    assert_reads_as(pd.concat([*parts, row("Total", sites.sum())]), sites)


def test_a_total_with_gaps_and_a_mean(sites):
    total = pd.Series({"a": sites["a"].mean(), "b": np.nan, "y": sites["y"].sum()})
    assert_reads_as(pd.concat([sites, row("Total", total)]), sites)


def test_a_label_in_a_column_of_numbers(sites):
    sites.to_csv("t.csv", index=False)
    with open("t.csv", "a") as file:
        file.write(f"Total,{sites['b'].sum()},{sites['y'].sum():.2f}\n")
    assert values(read("t.csv")) == sites.to_dict("list")


def test_a_total_that_does_not_add_up_is_refused(sites):
    pd.concat([sites[1:], row("Total", sites.sum() + 3)]).to_csv("t.csv")
    assert "line 13, column 1: this row is called 'Total', but" in refusal("t.csv").message


def test_a_table_for_predictions_keeps_its_total(sites):
    pd.concat([sites, row("Total", sites.sum())]).to_csv("t.csv")
    assert read("t.csv", None, ["a", "b"]).n_rows == 13


def test_rows_of_zeros_are_no_summaries():
    """In baseball MIN is Minnesota, and a pitcher's row is all zeros."""
    scores = np.random.default_rng(0).integers(1, 90, (30, 12))
    scores[[10, 20, 29]] = 0
    for team in ("MIN", "Total Eclipse"):
        assert read({"y": scores, "team": np.where(scores[:, 0] == 0, team, "DET")}, "y0").n_rows == 30


def test_a_series_that_doubles_is_no_sum():
    sizes = 2 ** np.arange(25)
    for order in (1, -1):
        assert read({"bytes": 8 * sizes[::order], "y": sizes[::order]}).n_rows == 25


def test_observations_are_not_taken_for_summaries():
    """Small whole numbers agree with a sum or a mean by accident more often than any others."""
    rng = np.random.default_rng(0)
    words = ["average", "Max", "all", "total knee", "Total Recall", *"abcdefgh"]
    for _ in range(300):
        n = int(rng.integers(3, 30))
        table = {"a": rng.integers(0, 2, n), "b": rng.integers(1, 6, n), "y": rng.integers(0, 20, n)}
        assert read(table | {"word": rng.choice(words, n)}).n_rows == n
