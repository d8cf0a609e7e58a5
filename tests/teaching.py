"""Specs written by hand, and a project that has them, for the tests of runs."""

from extraction.specs.format import FORMAT, Field, Item, Paging, Path, Rows, Spec
from extraction.values.types import Kind, ValueType

MONEY = ValueType(Kind.MONEY, "₽")


def field(name, *xpaths, **details):
    return Field(name, tuple(map(Path, xpaths)), **details)


PRODUCT = Spec(
    FORMAT,
    (
        field("name", "//h1"),
        field("price", "//span[@class='buy__price']", "//strong[@class='offer__sum']", type=MONEY),
    ),
)
CATALOGUE = Spec(
    FORMAT,
    (
        field("name", ".//a[@class='card__name']", in_row=True),
        field("price", ".//span[@class='card__price']", in_row=True, type=MONEY),
    ),
    Rows("//div[@class='card']"),
    Paging("link", "//a[contains(., 'Дальше')]"),
    item=Item(
        Path(".//a[@class='card__name']/@href"),
        Spec(FORMAT, (field("code", "//th[.='Артикул']/../td", "//dt[.='Артикул']/following-sibling::dd[1]"),)),
    ),
)


def teach(project, spec, urls=(), page_class=None):
    """Gives a class, new by default, this spec and these pages."""
    from extraction.running.joining import all_fields
    from webapp.marking.versions import save_version
    from webapp.pages.models import ProjectPage

    page_class = page_class or project.classes.create(name="Pages", signature=())
    binding = {
        it.name: project.parameters.get_or_create(name=it.name, kind=it.type.kind, unit=it.type.unit)[0].pk
        for it in all_fields(spec)
    }
    save_version(page_class, spec, binding, base_id=page_class.spec_version_id, author=None)
    pages = [ProjectPage.at(project, url, page_class=page_class, state="listed") for url in urls]
    ProjectPage.objects.bulk_create(pages, batch_size=500)
    return page_class


def rows_of(run):
    """What the run recorded, as sorted tuples of the values that are not blank, in the order of the parameters."""
    rows = [it.values for it in run.observations.all()]
    return sorted((tuple(row[pk] for pk in sorted(row) if row[pk] is not None) for row in rows), key=repr)
