"""What can be done with a saved version."""

from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from extraction.messages import GidError, Message, say
from extraction.specs.format import Spec
from webapp.marking.models import SpecVersion
from webapp.marking.retyping import in_present_types
from webapp.marking.versions import StaleVersionError, save_version
from webapp.versions.levels import with_each_field


def portable(version: SpecVersion) -> Spec:
    """The spec as it leaves the project: its fields are named as their parameters are now."""
    names = dict(version.project.parameters.values_list("pk", "name"))
    return with_each_field(version.spec, lambda it: replace(it, name=names.get(version.binding[it.name], it.name)))


@transaction.atomic
def restore(version: SpecVersion, author: User, *, base_id: int | None, note: Message | None = None) -> SpecVersion:
    """History only grows: the old version returns as a new one, with its marks."""
    if version.page_class is None:
        raise GidError(say("The class of this version is gone. Download the spec, and import it into another."))
    note = note or say("Rolled back to version %(number)s.", number=version.number)
    spec, binding, teaching = version.spec, version.binding, version.teaching
    try:
        restored = save_version(
            version.page_class, spec, binding, base_id=base_id, author=author, note=note, teaching=teaching
        )
    except StaleVersionError:
        raise StaleVersionError(say("A newer version has been saved since. Look at it first.")) from None
    return in_present_types(version.page_class, restored, author)
