"""A model for tests, which needs no server."""

from lmkb.testing.fake_model import FakeModel

__all__ = ["FakeModel"]
