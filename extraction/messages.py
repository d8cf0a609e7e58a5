"""Sentences for the user that can be stored now and translated later."""

from collections.abc import Callable

from msgspec import Struct


class Message(Struct, frozen=True, omit_defaults=True):
    template: str
    values: dict[str, str] = {}

    def render(self, translate: Callable[[str], str] = str) -> str:
        text = translate(self.template)
        return text % self.values if self.values else text

    def __str__(self) -> str:
        return self.render()


def say(template: str, /, **values: object) -> Message:
    """`template` must be a literal with `%(name)s` slots: the translation catalogue is collected from these calls."""
    return Message(template, {name: str(value) for name, value in values.items()})


class GidError(Exception):
    """A fault in what the user gave or a site sent. It is shown as a sentence, never as a traceback."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
