"""How plots look."""

from typing import Any

# A saved plot stands alone in these colours. report.css finds them by value for its dark theme.
INK, MUTED, GRID = "#1f2933", "#5f6b7a", "#e2e6eb"
BLUE, ORANGE, GREEN, RED, GREY = "#2b6fd6", "#e07b1a", "#1f9d6b", "#d6455d", "#7b8794"
COLOURS = (BLUE, ORANGE, GREEN, RED, "#8b62d9", "#17a2b8", "#a8742c", "#d35fb7", "#7d9a1e", GREY)

MATPLOTLIB_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # Text stays text, for the browser to set in any script.
    "svg.hashsalt": "lmkb",  # The same data gives the same file.
    "text.parse_math": False,  # A name may hold dollar signs.
    "font.size": 12,
    "text.color": INK,
    "axes.labelcolor": INK,
    "legend.labelcolor": MUTED,
    "legend.frameon": False,
    "legend.handlelength": 0.8,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "axes.labelpad": 6,
    "grid.color": GRID,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.major.pad": 7 for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
}
