from accounts.models import User
from extraction.messages import say
from webapp.library.models import Origin, Publication
from webapp.marking.models import SpecVersion
from webapp.pages.models import PageClass
from webapp.versions.importing import adopt


def use(publication: Publication, page_class: PageClass, user: User) -> SpecVersion:
    """The class gets a copy of its own, which no later change in the library touches."""
    version = adopt(page_class, publication.spec, user, say("From the library: “%(title)s”.", title=publication))
    Origin.objects.create(version=version, publication=publication)
    return version
