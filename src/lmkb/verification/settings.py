"""What a user can set for the services that give evidence, and for `verify`."""

from dataclasses import dataclass

from lmkb.core.options import DURATION, SWITCH, Options, choice, number, option, text, whole


@dataclass(frozen=True, kw_only=True)
class SourceSettings(Options):
    """How Wikidata, Wikipedia or a search engine is reached."""

    contact: str | None = option(
        None,
        text("EMAIL|URL"),
        "Your own address, which Wikimedia requires of each client. By default, $LMKB_CONTACT.",
        "Source",
    )
    source_url: str | None = option(
        None, text("URL"), "The address of a mirror, or of your SearXNG.", "Source"
    )
    source_rate: float | None = option(
        None,
        number(1, metavar="N"),
        "The most requests a minute. By default, what the service allows.",
        "Source",
    )
    source_patience: float = option(
        120.0, DURATION, "Pause once the source has failed for this long.", "Source"
    )
    refresh: bool = option(False, SWITCH, "Fetch and check again what was done before.", "Source")


@dataclass(frozen=True, kw_only=True)
class VerifySettings(SourceSettings):
    """Which facts `verify` checks, and how."""

    sample: int | None = option(None, whole(1), "Check this many random facts, not all.", "Check")
    random_seed: int = option(0, whole(0), "Another number draws another sample.", "Check")
    matching: str = option(
        "tolerant",
        choice("tolerant", "plain"),
        "plain is the LMCrawl paper's string check, which forgives only letter case.",
        "Check",
    )
    judge: bool = option(
        False, SWITCH, "Have a model judge each fact against the evidence.", "Check"
    )
    engine: str | None = option(
        None, choice("searxng", "brave", "serper"), "The engine for --against search.", "Source"
    )
    store_results: bool = option(
        False, SWITCH, "Keep Brave's results, which needs a plan with storage rights.", "Source"
    )

    @property
    def is_plain(self) -> bool:
        """Whether matching is the LMCrawl paper's string check."""
        return self.matching == "plain"
