"""Steps that the tests in Chromium share."""

from urllib.parse import urlencode


def visit(page, explorer, path="", **parameters):
    page.goto(f"{explorer.url}{path}?{urlencode(parameters)}")


def node(page, name):
    return page.locator("#graph").get_by_role("button", name=name, exact=True)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
