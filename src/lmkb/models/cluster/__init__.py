"""Requests and embedding on the workers of a Dask cluster. Dask does all the scheduling."""

from lmkb.models.cluster.connection import connect

__all__ = ["connect"]
