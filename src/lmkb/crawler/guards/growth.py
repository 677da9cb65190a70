"""Whether a topic crawl as a whole shows any sign of closing."""

from lmkb.store.summary import Layer

_LARGEST_TOPIC = 6_000
_DEEPEST_TOPIC = 20
"""The subjects and layers within which the miniGPTKB paper's topics closed."""
_FEWEST_LAYERS = 3
"""A long list of seeds is no runaway."""
_RECENT_SUBJECTS = 1_000
_WIDE_FRONTIER = 500


def sign_of_runaway(layers: list[Layer], waiting: int) -> str | None:
    """The evidence, if the crawl has outgrown real topics and its frontier is not shrinking."""
    layers = [layer for layer in layers if layer.asked]
    asked = sum(layer.asked for layer in layers)
    outgrown = asked >= _LARGEST_TOPIC or waiting >= 5 * _LARGEST_TOPIC
    if not outgrown or len(layers) < _FEWEST_LAYERS:
        return None
    if not waiting or (waiting < _WIDE_FRONTIER and len(layers) < 2 * _DEEPEST_TOPIC):
        return None
    subjects, found = 0, 0
    for layer in reversed(layers):
        subjects += layer.asked
        found += round(layer.asked * (layer.new_per_subject or 0))
        if subjects >= _RECENT_SUBJECTS:
            break
    if found < subjects:
        return None
    return (
        f"After {asked:,} subjects in {len(layers)} layers, {waiting:,} more are waiting, and the "
        f"deepest {subjects:,} still brought {found / subjects:.1f} new entities each; a topic "
        "closes only when that falls below 1."
    )
