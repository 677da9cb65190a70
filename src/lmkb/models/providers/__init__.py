"""A thin file per provider. An SDK is imported only once it is chosen."""

from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Provider


def provider_for(endpoint: Endpoint) -> Provider:
    if endpoint.provider == "local":
        from lmkb.models.embedded.provider import EmbeddedProvider

        return EmbeddedProvider(endpoint.name)
    key = endpoint.key()
    if endpoint.provider == "anthropic":
        from lmkb.models.providers.anthropic import Anthropic

        return Anthropic(endpoint, key)
    from lmkb.models.providers.openai import OpenAI

    return OpenAI(endpoint, key)
