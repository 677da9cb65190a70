"""Requests and embedding on the workers of a Dask cluster. Dask does all the scheduling."""
