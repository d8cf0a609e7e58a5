"""The site's one way to get a fetcher: guarded, and at the pace that all workers share."""

from dataclasses import replace

import msgspec

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.redis_pace import RedisPace
from extraction.fetching.settings import Credentials, FetchSettings
from extraction.pages.page import site_of
from webapp.pages.models import SiteAccess
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.sealing import seal, unseal


def fetcher_for(project: Project | None) -> Fetcher:
    """With a project, it carries its cookies, headers, encodings and time zone. Call it outside async code."""
    sites = list(project.sites.all()) if project else []
    settings = replace(
        FetchSettings.from_env(),
        time_zone=project.created_by.time_zone if project and project.created_by else "",
        credentials={site.origin: _credentials(site) for site in sites if site.sealed_credentials},
        encodings={site_of(site.origin): site.encoding for site in sites if site.encoding},
    )
    return Fetcher(settings, RedisPace(redis()))


def sealed_credentials(origin: str, credentials: Credentials) -> str:
    return seal(msgspec.json.encode({origin: credentials}))


def _credentials(site: SiteAccess) -> Credentials:
    # The origin is sealed in with the secret, so that the secret cannot be pointed at another host.
    by_origin = msgspec.json.decode(unseal(site.sealed_credentials), type=dict[str, Credentials])
    return by_origin.get(site.origin, Credentials())
