"""The search engines that a user can pick from, and asking them."""

from collections.abc import Mapping

from asgiref.sync import async_to_sync
from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import User
from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search import Engine, Hit, Results, engines_from_env, search
from extraction.messages import GidError, Message, say
from webapp import samples
from webapp.pages.fetching import fetcher_for
from webapp.pages.models import OwnEngine
from webapp.projects.models import Project

HITS_OPENED = 12
SAMPLES = "samples"


def engine_choices(user: User) -> list[tuple[str, str]]:
    names = {
        "ddgs": _("The web: DuckDuckGo, Startpage, Yahoo"),
        "searxng": "SearXNG",
        "yandex": _("Yandex"),
        "wikipedia": _("Wikipedia"),
        SAMPLES: _("The sample sites"),
    }
    return [(key, names[key]) for key in _installed()] + [(_own_key(own), own.name) for own in user.engines.all()]


def default_engine_keys() -> list[str]:
    return list(_installed())[:1]


def engines_by_key(keys: list[str]) -> dict[str, Engine]:
    """By the name that a failure is reported under."""
    own_ids = [key.removeprefix("own-") for key in keys if key.startswith("own-")]
    engines = {key: engine for key, engine in _installed().items() if key in (keys or default_engine_keys())}
    for own in OwnEngine.objects.filter(pk__in=own_ids):
        engines[own.name] = Engine("template" if own.xpath else "searxng", own.address, own.xpath)
    return engines


def engines_of(project: Project) -> dict[str, Engine]:
    """A person's own engine leaves the project with them, or its address would go on hearing the team's queries."""
    at_hand = OwnEngine.objects.filter(user__memberships__workspace=project.workspace_id, user__is_active=True)
    allowed = {*_installed(), *map(_own_key, at_hand)}
    keys = [key for key in project.engines or default_engine_keys() if key in allowed]
    return engines_by_key(keys) if keys else {}


def search_hits(project: Project, query: str, notes: list[Message]) -> list[Hit]:
    """Hits, nothing found and failure are told apart: failure is an error, and the rest is said in `notes`."""
    results = ask(fetcher_for(project), query, engines_of(project))
    notes += results.failures.values()
    is_offline_demo = results.outcome == "failed" and settings.SAMPLES_PORT and SAMPLES not in project.engines
    if is_offline_demo and (hits := ask(fetcher_for(project), query, engines_by_key([SAMPLES])).hits):
        notes.append(say("These are pages of the sample sites instead. Their values are made up."))
        return hits
    if results.outcome == "failed":
        raise GidError(say("The search failed. Try again, pick another search engine, or paste addresses."))
    if results.outcome == "nothing":
        notes.append(say("Nothing was found for “%(query)s”. Try other words, or paste addresses.", query=query))
    return results.hits


@async_to_sync
async def ask(fetcher: Fetcher, query: str, engines: Mapping[str, Engine]) -> Results:
    async with fetcher:
        return await search(fetcher, query, engines, limit=HITS_OPENED)


def _installed() -> dict[str, Engine]:
    engines = engines_from_env()
    if settings.SAMPLES_PORT:
        engines[SAMPLES] = Engine("searxng", samples.search_url(settings.SAMPLES_PORT))
    return engines


def _own_key(own: OwnEngine) -> str:
    return f"own-{own.pk}"
