"""Specs tried on finds. A like template only suggests a spec: it fits once it has given its values."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import zstandard

from accounts.models import Role, User
from extraction.classes.signature import SAME_CLASS, same_class, similarity
from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.specs.apply import apply_spec
from extraction.specs.format import Spec
from webapp.library.finding import SPECS_TRIED, library_of
from webapp.library.models import Publication
from webapp.pages.models import PageClass
from webapp.projects.scope import projects_of
from webapp.scout.models import CachedPage, Scout, ScoutPage

Holder = PageClass | Publication


class Specs:
    """Those that a user could run: in the projects that they edit, and in the library."""

    def __init__(self, user: User) -> None:
        with_specs = projects_of(user, Role.EDITOR).filter(classes__spec_version__isnull=False)
        self._classes: defaultdict[int, list[PageClass]] = defaultdict(list)
        for it in PageClass.objects.filter(project__in=with_specs).select_related("project").order_by("-project", "id"):
            self._classes[it.project_id].append(it)
        self._library = list(library_of(user).only("title", "signature", "published_at"))

    def near(self, find: ScoutPage) -> Iterator[Holder]:
        """Those learned on the find's template, the user's own first."""
        own = set(find.signature)

        def is_alike(other: Holder) -> bool:
            is_near = len(own.intersection(other.signature)) >= SAME_CLASS * len(own) > 0  # a quick sieve
            return is_near and same_class(find.signature, other.signature)

        def likeness(other: Holder) -> float:
            return similarity(find.signature, other.signature)

        for classes in self._classes.values():
            # A project files a page under its closest class, marked or not.
            closest = max(filter(is_alike, classes), key=likeness, default=None)
            if closest and closest.spec_version_id:
                yield closest
        yield from islice(sorted(filter(is_alike, self._library), key=likeness, reverse=True), SPECS_TRIED)


def trial_key(holder: Holder) -> str:
    """It changes with the spec."""
    if isinstance(holder, PageClass):
        return f"version-{holder.spec_version_id}"
    return f"publication-{holder.pk}-{holder.published_at.timestamp()}"


def try_specs(scout: Scout) -> None:
    """Each spec is tried on a find once, and only while the cache has the page."""
    specs = Specs(scout.user)
    cached = CachedPage.objects.exclude(packed_markup=None)
    finds = scout.pages.filter(role=ScoutPage.Role.FOUND)
    for find in finds.filter(key__in=cached.values("key")).only("scout", "key", "url", "signature", "trials"):
        untried = [it for it in specs.near(find) if trial_key(it) not in find.trials]
        if untried and (packed := cached.filter(key=find.key).values_list("packed_markup", flat=True).first()):
            page = Page(zstandard.decompress(packed).decode(), find.url)
            trials = {trial_key(it): _fits(spec, page) for it in untried if (spec := _spec_of(it))}
            finds.filter(pk=find.pk).update(trials=find.trials | trials)


def _spec_of(holder: Holder) -> Spec | None:
    if isinstance(holder, Publication):
        return holder.spec
    return holder.spec_version.spec if holder.spec_version else None


def _fits(spec: Spec, page: Page) -> bool:
    """Every field has a value of its type, but for those that some of the spec's own pages lacked too."""
    try:
        rows = apply_spec(spec, page)
    except GidError:  # its XPath is too costly
        return False
    filled = {name for row in rows for name, cell in row.items() if cell.value is not None}
    needed = {it.name for it in spec.fields if it.paths and not (it.memory and it.memory.filled < it.memory.pages)}
    return bool(filled) and needed <= filled
