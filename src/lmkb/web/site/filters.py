"""What a site says of the filter that chose its facts."""

from lmkb.core.filters import ANNOTATION_FILTERS
from lmkb.core.records import ANNOTATIONS
from lmkb.core.wording import counted
from lmkb.formats.options import ExportSettings


def filter_notice(settings: ExportSettings, kept: int, total: int) -> str | None:
    """A sentence for readers who never saw the command. None where there is no filter."""
    tests = []
    if settings.class_ is not None:
        tests.append(f"about members of the class “{settings.class_}”")
    if settings.max_depth is not None:
        tests.append(f"within {counted(settings.max_depth, 'hop')} of a seed")
    for setting, name in ANNOTATION_FILTERS.items():
        if (bound := getattr(settings, setting)) is None:
            continue
        if ANNOTATIONS[name].is_number:
            tests.append(f"with a {name} of at least {bound:g}")
        elif bound:
            tests.append(f"whose {name} is {' or '.join(bound)}")
    if not tests:
        return None
    notice = (
        f"It shows {kept:,} of the run’s {counted(total, 'fact')}: those {', and '.join(tests)}."
    )
    if settings.precision is not None:
        notice += f" That score was chosen for a precision of {100 * settings.precision:g}%."
    return notice
