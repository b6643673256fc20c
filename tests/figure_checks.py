"""Reading a drawn figure back, as its reader would see it."""

import itertools

import numpy as np
from matplotlib.colors import to_hex

from advreg_cli.plotting.text import as_unicode


def legend_texts(figure):
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    return [as_unicode(text.get_text()).replace("\n", " ") for legend in legends for text in legend.get_texts()]


def curves(axes):
    """The line that stands for each curve, by its label. A panel's only curve may have none."""
    return {as_unicode(line.get_label()): line for line in axes.lines if not line.get_label().startswith("_")}


def marks(axes):
    """Each set of filled marks, in the order of drawing."""
    return [
        line
        for line in axes.lines
        if line.get_linestyle() == "None" and line.get_marker() != "_" and line.get_fillstyle() == "full"
    ]


def rings(axes):
    """The hollow marks on the edges."""
    return [line for line in axes.lines if line.get_fillstyle() == "none" and not line.get_clip_on()]


def solid_lines(axes):
    return [line for line in axes.lines if line.get_linestyle() == "-"]


def visible_texts(figure):
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    colour_bars = [bar for panel in figure.axes for bar in panel.child_axes]
    for axes in (*figure.axes, *colour_bars):
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.get_xticklabels(), *axes.get_yticklabels()]
        texts += axes.get_legend().get_texts() if axes.get_legend() else []
    return [text for text in texts if text.get_visible() and text.get_text()]


def assert_legible(figure):
    """All text is on the page in at least 6 points, and lies neither on other text nor on a panel."""
    figure.canvas.draw()
    texts = visible_texts(figure)
    boxes = [text.get_window_extent().padded(-figure.dpi / 144) for text in texts]
    for text, box in zip(texts, boxes, strict=True):
        assert text.get_fontsize() >= 6, text
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), f"{text} is off the page"
        assert not any(box.overlaps(axes.bbox) for axes in figure.axes), f"{text} lies on a panel"
    for (first, first_box), (second, second_box) in itertools.combinations(zip(texts, boxes, strict=True), 2):
        # The upright boxes around two slanted words overlap even where the words do not.
        if not (first.get_rotation() % 90 and second.get_rotation() % 90):
            assert not first_box.overlaps(second_box), f"{first} overlaps {second}"


def assert_panels_show_distinct_curves(figure):
    """Each panel has data within its limits and labelled ticks, and each curve has its own look and legend entry."""
    named = [text.replace(" ", "") for text in legend_texts(figure)]
    for axes in figure.axes:
        points = np.concatenate([line.get_xydata() for line in axes.lines if line.get_transform() == axes.transData])
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        assert ((points >= (left, bottom)) & (points <= (right, top))).all(axis=1).any(), "the panel is empty"
        assert len(axes.get_yticks()) >= 2 and (len(axes.get_xticks()) >= 2 or axes.categories)
        labelled = [line for line in axes.lines if not line.get_label().startswith("_")]
        looks = {(to_hex(line.get_color()), line.get_marker()) for line in labelled}
        assert len(looks) == len(labelled), "two curves look alike"
        assert len({line.get_label() for line in labelled}) == len(labelled), "two curves have one name"
        if len(labelled) > 1:
            assert all(label.replace(" ", "") in named for label in curves(axes))
