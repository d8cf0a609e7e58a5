"""Where a find could go, and whether a spec there already fits it."""

from dataclasses import dataclass

from accounts.models import Role, User
from extraction.classes.signature import SAME_CLASS, same_class
from webapp.library.finding import library_of
from webapp.library.models import Publication
from webapp.pages.models import PageClass
from webapp.projects.models import Project
from webapp.projects.scope import projects_of
from webapp.scout.models import ScoutPage

PROJECTS_OFFERED = 15


@dataclass(frozen=True)
class Offer:
    find: ScoutPage
    project: Project | None  # where one click puts it; none for a new project
    has_spec: bool = False  # in that project
    publication: Publication | None = None


class Offers:
    """Makes the same few queries for any number of finds."""

    def __init__(self, user: User) -> None:
        editable = projects_of(user, Role.EDITOR)
        self.projects = list(editable[:PROJECTS_OFFERED])
        marked = PageClass.objects.filter(project__in=editable, spec_version__isnull=False).select_related("project")
        self._classes = list(marked.order_by("-id"))
        self._library = list(library_of(user).only("title", "signature"))
        kept = ScoutPage.objects.filter(scout__user=user, project__in=editable).order_by("changed_at")
        homes = dict(kept.values_list("interest", "project"))
        projects = editable.in_bulk(homes.values())
        self._homes: dict[int | None, Project | None] = {it: projects.get(home) for it, home in homes.items()}

    def of(self, find: ScoutPage) -> Offer:
        own = set(find.signature)

        def fits(other: tuple[int, ...]) -> bool:
            is_near = len(own.intersection(other)) >= SAME_CLASS * len(own) > 0  # a quick sieve
            return is_near and same_class(find.signature, other)

        if page_class := next((it for it in self._classes if fits(it.signature)), None):
            return Offer(find, page_class.project, has_spec=True)
        publication = next((it for it in self._library if fits(it.signature)), None)
        return Offer(find, self._homes.get(find.interest_id), publication=publication)
