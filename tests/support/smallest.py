"""Run `lmkb ARGUMENTS` or `python CODE` with the smallest embedded model for the usual one."""

import sys

from lmkb.cli.app import main
from lmkb.models.embedded.provider import EmbeddedProvider

if __name__ == "__main__":
    usual = EmbeddedProvider.__init__
    EmbeddedProvider.__init__ = lambda self, name: usual(self, name.replace("1.7B", "135M"))
    if sys.argv.pop(1) == "lmkb":
        main()
    else:
        exec(sys.argv[1], {})
