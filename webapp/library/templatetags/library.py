from django import template

from webapp.library.finding import library_of, offer_for
from webapp.pages.models import PageClass

register = template.Library()


@register.inclusion_tag("library/offer.html", takes_context=True)
def library_offer(context: template.RequestContext, page_class: PageClass | None) -> dict[str, object]:
    request = vars(context.request)
    if not page_class or page_class.spec_version_id or not request["can_edit"]:
        return {}
    if "library" not in request:  # read once for all the cards of a screen
        request["library"] = list(library_of(request["user"]).select_related("author").defer("spec", "search_text"))
    return {"offer": offer_for(page_class, request["library"]), "page_class": page_class}
