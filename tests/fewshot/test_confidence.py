import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmkb.core.exchange import Reply, Token
from lmkb.methods.confidence import confidences


def reply(*parts):
    """Each part is a certain text, or a text with its probability."""
    pairs = [(part, 1) if isinstance(part, str) else part for part in parts]
    tokens = tuple(Token(text, math.log(chance)) for text, chance in pairs)
    return Reply("".join(token.text for token in tokens), tokens=tokens)


@pytest.mark.parametrize(
    ("parts", "objects", "expected"),
    [
        ([("born:", 0.1), (" War", 0.5), ("saw", 0.8), ("\n", 0.1)], ["Warsaw"], [0.4]),
        ([(" Peru", 0.9), (" #", 0.1), (" Peru", 0.2)], ["Peru", "Peru"], [0.9, 0.2]),
        (["city:", (" city", 0.3), "\nage:", (" 1", 0.5), "\n"], ["city", "1"], [0.3, 0.5]),
        (["a: New York\nb:", (" York", 0.6)], ["Paris", "York"], [None, 0.6]),
        (
            ['{"subject": "Oslo", "predicate": "Oslo", "object": "', ("Oslo", 0.7), '"}'],
            ["Oslo"],
            [0.7],
        ),
        (["1.", (" Ur", 0.5), "\n2)", (" Kish", 0.4)], ["Ur", "Kish"], [0.5, 0.4]),
        (['{"object":"', ("object", 0.7), '"}'], ["object"], [0.7]),
        (['["', ("\\u0141", 0.5), ('\\"', 0.5), '"]'], ['Ł"'], [0.25]),
    ],
)
def test_an_object_gets_the_probability_of_its_own_tokens(parts, objects, expected):
    assert confidences(reply(*parts), objects) == pytest.approx(expected)


def test_without_log_probabilities_there_is_no_confidence():
    assert confidences(Reply("Oslo"), ["Oslo"]) == [None]


@given(st.lists(st.tuples(st.text('ab": #\n'), st.floats(1e-300, 1))), st.lists(st.text("ab ")))
def test_figures_lie_between_0_and_1(parts, objects):
    figures = confidences(reply(*parts), objects)
    assert len(figures) == len(objects)
    assert all(figure is None or 0 <= figure <= 1 for figure in figures)
