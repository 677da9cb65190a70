"""A thin file per provider. An SDK is imported only once it is chosen."""

from pkgutil import resolve_name

from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Provider


def provider_for(endpoint: Endpoint) -> Provider:
    """A provider that is not open yet. A missing key is refused here."""
    provider: Provider = resolve_name(endpoint.spec.client)(endpoint)
    return provider
