"""Where a find could go, and whether a spec there already fits it."""

from dataclasses import dataclass

from accounts.models import Role, User
from webapp.library.models import Publication
from webapp.pages.models import PageClass
from webapp.projects.models import Project
from webapp.projects.scope import projects_of
from webapp.scout.models import ScoutPage
from webapp.scout.trials import Specs, trial_key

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
        self._specs = Specs(user)
        kept = ScoutPage.objects.filter(scout__user=user, project__in=editable).order_by("changed_at")
        homes = dict(kept.values_list("interest", "project"))
        projects = editable.in_bulk(homes.values())
        self._homes: dict[int | None, Project | None] = {it: projects.get(home) for it, home in homes.items()}

    def of(self, find: ScoutPage) -> Offer:
        home = self._homes.get(find.interest_id)
        match next((it for it in self._specs.near(find) if find.trials.get(trial_key(it))), None):
            case PageClass(project=project):
                return Offer(find, project, has_spec=True)
            case publication:
                return Offer(find, home, publication=publication)
