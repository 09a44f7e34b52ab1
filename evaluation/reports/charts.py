"""Charts, drawn with matplotlib only when they are asked for."""

import io
import re
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#777777"

_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a tag such as PP$ is not mathematics
    "axes.prop_cycle": f"cycler(color={[colour[1:] for colour in COLOURS]})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.markersize": 4,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text, in any script
    "svg.hashsalt": "tagchain",  # the same chart gives the same bytes
}
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Chart(NamedTuple):
    """`draw` fills an empty figure. Labels are plain text: logarithmic axes need a formatter."""

    name: str  # of its file, less the extension
    caption: str
    draw: Callable[["Figure"], None]
    inches: tuple[float, float] = (7.5, 3.8)

    def image(self, format: str = "svg") -> bytes:
        """The chart as "svg" or "png"."""
        from matplotlib import style
        from matplotlib.figure import Figure

        image = io.BytesIO()
        with style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "No artists with labels"
            )  # a corpus too small to plot
            if format == "svg":
                warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw it
            figure = Figure(self.inches, layout="constrained")
            self.draw(figure)
            figure.savefig(image, format=format, metadata={"Date": None})
        return _NOT_IN_XML.sub(b" ", image.getvalue()) if format == "svg" else image.getvalue()


def plot_shares(axes: "Axes", shares: Mapping[int, float | None], **style: Any) -> None:
    """A line of percentages against whole numbers. A share that is None is left out."""
    known = {x: share for x, share in shares.items() if share is not None}
    if known:
        axes.plot(list(known), list(known.values()), **{"marker": "o", **style})
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:zg}%")
    axes.locator_params("x", integer=True)
