"""The look that all figures share: colours, sizes, and text that is never read as markup."""

from __future__ import annotations

import colorsys
import io
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from animat.lazy import Axes, Figure, mpl

# Okabe and Ito's palette without its yellow, which is faint on white, then three of Paul Tol's.
BLUE, ORANGE, GREEN = "#0072b2", "#e69f00", "#009e73"
PINK, RED, SKY = "#cc79a7", "#d55e00", "#56b4e9"
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, "#332288", "#882255", "#999933")
INK, GREY, PALE, FAINT = "#222222", "#6b6b6b", "#b4b8be", "#e4e4e4"
DASHES = ("-", "--", ":", "-.")
PANEL = (4.0, 2.8)  # inches: the width of a phone, and a third of a page
LETTERS_PER_INCH = 15  # in a legend
HOUR = "Hour of the day"

_USUAL_COLOURS = {
    **dict.fromkeys(("f1", "g1_1"), ORANGE),
    **dict.fromkeys(("f2", "g1_08", "default"), BLUE),
    **dict.fromkeys(("f3", "g2_1"), GREEN),
    **dict.fromkeys(("f4", "g2_08"), PINK),
    "baseline": INK,
}


def motivation_colour(name: str) -> str:
    """A colour that depends on the name alone, so it is the same in every figure and report."""
    return _USUAL_COLOURS.get(name) or PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def colours(names: Iterable[object]) -> list[str]:
    """The palette's colours in turn, one for each name."""
    return [colour for _, colour in zip(names, cycle(PALETTE))]


def on_white(colour: tuple[int, int, int]) -> str:
    """A colour of the renderer's dark scenes, deepened until it stands out on a page."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(value / 255 for value in colour))
    return mpl.colors.to_hex(colorsys.hls_to_rgb(hue, min(lightness, 0.45), 0.75 * saturation))


def line_styles(colours: Iterable[str]) -> list[dict[str, Any]]:
    """Keywords for `plot`, in which lines that share a colour differ in their dashes."""
    used: Counter[str] = Counter()
    styles = []
    for colour in colours:
        styles.append({"color": colour, "linestyle": DASHES[used[colour] % len(DASHES)]})
        used[colour] += 1
    return styles


def plain(text: object) -> str:
    """A user's text as a label. Matplotlib would typeset `$x$`, and leave `_x` out of a legend."""
    label = str(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{label}" if label.startswith("_") else label


def wrapped(text: object, letters: int = 44) -> str:
    """A user's text as a label of at most a few lines."""
    return plain(textwrap.fill(str(text), letters, max_lines=3))


def number(value: float) -> str:
    """Three significant digits, or a whole number with separators."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3g}"


def percent(share: float) -> str:
    """To the nearest per cent, but never rounded to none or to all."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 0.999_999 else f"{share:.0%}"


def blank(size: tuple[float, float]) -> Figure:
    """A figure that a notebook displays although pyplot knows nothing of it."""
    figure = mpl.figure.Figure(figsize=size, layout="constrained")
    figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
    return figure


def _png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def tidied(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.locator_params(nbins=5)
    return axes


def panels(
    count: int, columns: int = 2, size: tuple[float, float] = PANEL
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` axes in rows, each of `size` inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = blank((size[0] * columns, size[1] * rows))
    return figure, [tidied(figure.add_subplot(rows, columns, n + 1)) for n in range(count)]


def new_figure(size: tuple[float, float] = PANEL) -> tuple[Figure, Axes]:
    """A figure with one axes."""
    figure, (axes,) = panels(1, size=size)
    return figure, axes


def legend(axes: Axes, columns: int | None = None) -> None:
    """A legend above the axes, where it hides no data. By default, as many columns as fit."""
    handles, labels = axes.get_legend_handles_labels()
    if not labels:
        return
    # Long names mostly differ at one of their ends.
    labels = [label if len(label) <= 40 else f"{label[:23]}…{label[-16:]}" for label in labels]
    room = LETTERS_PER_INCH * axes.bbox.width / axes.figure.dpi
    fitting = next((n for n in range(len(labels), 1, -1) if _letters(labels, n) <= room), 1)
    axes.legend(
        handles,
        labels,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=min(columns or fitting, fitting),
        fontsize="small",
        handlelength=1.6,
        frameon=False,
        borderaxespad=0,
        columnspacing=1,
        handletextpad=0.5,
    )


def tall_legend(axes: Axes) -> None:
    """A `legend` of long names, for which the figure is made taller."""
    legend(axes)
    figure, drawn = axes.get_figure(root=True), axes.get_legend()
    if figure and drawn and axes is figure.axes[0]:
        figure.set_figheight(figure.get_figheight() + drawn.get_window_extent().height / figure.dpi)


def _letters(labels: list[str], columns: int) -> int:
    """The width of a legend in so many columns."""
    return sum(part.max() + 5 for part in np.array_split([*map(len, labels)], columns))


def percentages() -> mpl.ticker.PercentFormatter:
    return mpl.ticker.PercentFormatter(1, decimals=0)


def thousands() -> mpl.ticker.StrMethodFormatter:
    """Tick labels such as 250,000."""
    return mpl.ticker.StrMethodFormatter("{x:,.10g}")
