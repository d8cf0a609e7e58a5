"""A spec: how to get the parameters from one class of pages. It holds no URL list and no secret."""

from typing import Literal

from msgspec import Struct

from extraction.values.types import ValueType

FORMAT = 1


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Every part of a spec is immutable, and a misspelt key in it is an error."""


class Path(Part, frozen=True):
    xpath: str  # XPath 1.0 from the page, or from the row or cell; it may select elements, texts or attributes
    column: str = ""  # in a table: the header of the cell that `xpath` starts from
    without: tuple[str, ...] = ()  # XPaths, from each selected element, of descendants that are no part of the value


class Field(Part, frozen=True):
    name: str
    paths: tuple[Path, ...] = ()  # one for each layout: the first that finds something wins
    in_row: bool = False  # otherwise it is a field of the page, and goes onto each row
    many: bool = False
    type: ValueType = ValueType()


class Rows(Part, frozen=True):
    xpath: str  # each record's first element, or the table
    layout: Literal["records", "table", "sideways"] = "records"
    span: int = 1  # how many sibling elements one record may take


class Paging(Part, frozen=True):
    by: Literal["link", "button", "scroll"]
    xpath: str = ""  # the next link or the "load more" button; with none, the link is found anew on each page
    max_pages: int = 1000


class Step(Part, frozen=True):
    """Something that the browser does before the values are read."""

    action: Literal["click", "type", "choose", "scroll", "wait"]
    xpath: str = ""
    value: str = ""


class Item(Part, frozen=True):
    """The page behind each row's link. Its fields join the row."""

    link: Path
    spec: "Spec"


class Spec(Part, frozen=True):
    format: int
    fields: tuple[Field, ...]
    rows: Rows | None = None
    paging: Paging | None = None
    steps: tuple[Step, ...] = ()
    item: Item | None = None
    signature: tuple[int, ...] = ()  # of the class of pages that it was learned on
