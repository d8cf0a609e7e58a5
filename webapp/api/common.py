"""The shapes that all operations share."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from django.db.models import QuerySet, TextChoices
from ninja import Field, Schema
from ninja.pagination import PaginationBase
from pydantic import BeforeValidator, ConfigDict, WithJsonSchema

from webapp.templatetags.gid import said

View = TypeVar("View", bound=Callable[..., Any])
Id = Annotated[int, Field(ge=1, le=2**53)]
Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]  # PostgreSQL takes no NUL, even in a search
Said = Annotated[str, BeforeValidator(said)]  # one of the engine's messages, in the caller's language


class Input(Schema):
    """A misspelt key is an error, and not a change that silently did not happen."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Problem(Schema):
    detail: str


class Window(Schema):
    limit: int = Field(100, ge=1, le=10_000)
    offset: int = Field(0, ge=0, le=10**9)


class Paged(PaginationBase):
    Input = Window  # type: ignore[assignment]

    def paginate_queryset(self, queryset: QuerySet[Any], pagination: Window, request: Any, **_: Any) -> dict[str, Any]:
        return {"items": queryset[pagination.offset : pagination.offset + pagination.limit], "count": queryset.count()}


def about(description: str) -> Callable[[View], View]:
    """In place of a docstring, which cannot be translated. Its first sentence is the operation's title."""

    def describe(view: View) -> View:
        view.__doc__ = description
        return view

    return describe


def shown_as(**example: Any) -> ConfigDict:
    """The body that the reference's example sends."""
    return ConfigDict(json_schema_extra={"examples": [example]})


def listed(states: type[TextChoices]) -> WithJsonSchema:
    """Spells them out in place. By name, the schema would take every model's `State` for the same one."""
    return WithJsonSchema({"type": "string", "enum": states.values})


def having(rows: QuerySet[Any], **conditions: object) -> QuerySet[Any]:
    """Filtered by the conditions that the caller gave."""
    return rows.filter(**{name: value for name, value in conditions.items() if value is not None})
