"""What is searched for must hold all that comparing each pair would find."""

import random
from itertools import product

import pytest

from lmkb.text import relate
from lmkb.text.ranges import Ranges
from lmkb.text.searchable import Objects

NAMES = """Mercury|Mercury (planet)|Mercury (Roman god)|Mercury (god)|the mercury|Ulm|Ulm, Germany
|Mercury (old Roman god of all trade)|Mercury (Roman god of all trade)|Siemens|Siemens AG|Siemens SE
|NASA|National Aeronautics and Space Administration|EU|European Union (EU)|Jordan|Jordan River|US
|United States of America|Müller|Mueller|Curie, Marie|Marie Curie|https://www.ur.org/|ur.org|3.1|3.10
|1867|7 November 1867|1867-11|1860s|19th century|c. 1880|01/02/2024|2 January 2024|1.234|1,234|1234
|about 1200|over 1000|under 2000|1.2 thousand|1.2 km|1234 m|1200 ± 50|12|12 episodes|twelve
|12 km|0"""
TEXTS = [each.strip() for each in NAMES.split("|")]


@pytest.mark.parametrize(("language", "predicate"), [("en", "river"), ("de", "version")])
def test_all_that_may_agree_is_found_and_little_else(language, predicate):
    objects = Objects(((text, at) for at, text in enumerate(TEXTS)), language, predicate)
    for claim, (at, truth) in product(TEXTS, enumerate(TEXTS)):
        if relate(claim, truth, language, predicate) not in ("unclear", "different"):
            assert at in objects.near(claim), (claim, truth)
    found = {TEXTS[at] for at in objects.near("Mercury (planet)")}
    assert not found & {"Mercury (god)", "Ulm", "1867"}


def test_overlapping_ranges():
    draw = random.Random(1)
    for size in (0, 1, 2, 7, 100):
        spans = [sorted(draw.choices(range(200), k=2)) for _ in range(size)]
        ranges = Ranges((*span, at) for at, span in enumerate(spans))
        for low in range(0, 200, 7):
            right = [at for at, (a, b) in enumerate(spans) if a <= low + 3 and low <= b]
            assert sorted(ranges.overlapping(low, low + 3)) == right
