"""A spec: how to get the parameters from one class of pages. It holds no URL list and no secret."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from extraction.values.types import ValueType

FORMAT = 1


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Every part of a spec is immutable, and a misspelt key in it is an error."""


Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=10**9)]


class Cleaning(Part, frozen=True):
    """A site's rules for its article text. With none, each page is cleaned by itself."""

    content: tuple[str, ...] = ()  # ids of the site's blocks
    junk: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()  # those of them that take in whatever is inside
    repeated: tuple[tuple[str, Share], ...] = ()  # digests of lines, each with the share of pages that have it


class Path(Part, frozen=True):
    xpath: str  # XPath 1.0 from the page, or from the row or cell; it may select elements, texts or attributes
    column: str = ""  # in a table: the header of the cell that `xpath` starts from
    without: tuple[str, ...] = ()  # XPaths, from each selected element, of descendants that are no part of the value
    after: str = ""  # the value is what follows this text, up to the end of the line
    before: str = ""  # the value ends where this text begins
    separator: str = ""  # the text holds several values, divided by this; "\n" makes each line one
    piece: int = 0  # only this one of those values: 1 is the first, -1 the last
    article: Cleaning | None = None  # where `xpath` finds something, the value is the whole page's clean text
    crossed_out: bool | None = None  # only values that are crossed out, as an old price is, or only those that are not


class Look(Part, frozen=True):
    """A field's values and their surroundings, in terms that outlive a redesign."""

    values: tuple[str, ...] = ()  # a few, abridged
    count: Count = 1  # on one page
    length: Annotated[int, Meta(ge=0, le=10**9)] = 0  # of one value, in characters
    shape: str = ""  # `9₽` for `1 200 ₽`
    digits: Share = 0  # the share of characters
    capitals: Share = 0  # the share of words that begin with one
    links: Share = 0  # the share of values that are links
    sentences: Share = 0  # the share of values that end as a sentence does
    bulk: Share = 0  # the values' share of the page's long texts
    topical: Share = 0  # the share of the page title's words that they repeat
    standing: Literal[-1, 0, 1] = 0  # less or more than the number beside it, such as an old price
    attribute: str = ""
    label: str = ""  # the text just before it, or its column's header
    labelled: bool = False  # the label is surely one, not a neighbour's value
    heading: str = ""
    follower: str = ""  # the text just after it
    tags: tuple[str, ...] = ()  # its own and those that wrap only it, from the inside out
    classes: str = ""
    names: tuple[str, ...] = ()  # the words in its attributes
    around: tuple[str, ...] = ()  # the same of its ancestors
    roles: tuple[str, ...] = ()  # what the page's metadata calls the same text
    offset: Annotated[int, Meta(ge=-(10**9), le=10**9)] = 0  # characters from the page's main heading
    aside: bool = False  # in a menu, a footer or the like


class Memory(Part, frozen=True):
    """What repair needs to notice that a field has broken, and to find it again."""

    look: Look
    pages: Count = 1  # how many were seen
    filled: Count = 1  # on how many of them it had a value
    varies: bool = False
    rival_labels: tuple[str, ...] = ()  # of similar values nearby that are not the field
    rival_classes: tuple[str, ...] = ()


class Field(Part, frozen=True):
    name: str
    paths: tuple[Path, ...] = ()  # one for each layout: the first that finds something wins
    in_row: bool = False  # otherwise it is a field of the page, and goes onto each row
    many: bool = False
    type: ValueType = ValueType()
    memory: Memory | None = None

    @property
    def is_article(self) -> bool:
        return any(path.article for path in self.paths)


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
