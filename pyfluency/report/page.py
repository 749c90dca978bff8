"""One self-contained HTML page: escaped text, embedded figures and no outside request."""

import base64
import io
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2

from pyfluency_kernels import __version__

_FIGURE_STYLE = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,
    "svg.hashsalt": "pyfluency",  # With no date either, the same results give the same bytes.
}


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **context: Any) -> str:
    """Fill a file of `templates/`. Each extends `base.html`."""
    return _templates().get_template(template).render(version=__version__, **context)


def picture(draw: Callable[..., Any], width: float = 4.8, height: float = 4.0) -> str:
    """The `src` of an image of what `draw(ax=...)` plots. Sizes are in inches."""
    from matplotlib import style
    from matplotlib.figure import Figure

    svg = io.BytesIO()
    with style.context(["default", _FIGURE_STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure((width, height), layout="constrained")
        draw(ax=figure.add_subplot())
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Type": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
