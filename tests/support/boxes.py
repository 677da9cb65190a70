"""Where things lie on a page."""


def overlap(a, b):
    """Whether two boxes share more than the margins that text has around it."""
    return all(
        a[start] < b[start] + b[size] - 2 and b[start] < a[start] + a[size] - 2
        for start, size in (("x", "width"), ("y", "height"))
    )
