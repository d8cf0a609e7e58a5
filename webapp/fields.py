"""A model field that holds one of the engine's typed structures."""

from typing import Any

import msgspec
from django.db import models


class StructField(models.Field[Any, Any]):
    """Stored as JSON text, which keeps the order of keys and exact numbers on every database."""

    def __init__(self, shape: Any = Any, **options: Any) -> None:
        # Migrations do not record the shape, so they see plain JSON, whatever the structure later becomes.
        self.decoder = msgspec.json.Decoder(shape)
        super().__init__(**options)

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else self.decoder.decode(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()


def struct_field(shape: Any, **options: Any) -> Any:
    """Annotate the attribute with the same shape: `spec: Spec = struct_field(Spec)`."""
    return StructField(shape, **options)
