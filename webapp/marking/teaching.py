"""Everything that the user told the annotator about one class. The spec is derived from it."""

from msgspec import Struct

from extraction.learning.marks import Mark, Marking
from extraction.specs.format import Field, Paging, Path, Rows, Step


class Lesson(Struct, omit_defaults=True):
    """About one kind of page: the class's own, or the item pages behind its list."""

    marks: dict[int, dict[int, Marking]] = {}  # by snapshot, then by parameter
    given: dict[int, Field] = {}  # by parameter: typed, taken from a list or repaired, and so not learned
    rows: Rows | None = None
    steps: list[Step] = []
    hidden: dict[int, list[int]] = {}  # by snapshot: layers that covered the page
    checked: list[int] = []  # snapshots that the user found right
    looked_for: list[int] = []  # parameters that Gid has tried to mark by itself
    pages_looked_at: int = 0  # how many the class had then

    def forget(self, parameter_id: int) -> None:
        self.given.pop(parameter_id, None)
        for markings in self.marks.values():
            markings.pop(parameter_id, None)

    def about(self, parameter_id: int) -> set[Field | tuple[int, Mark | None]]:
        """All that is said of one parameter, in a form that can be compared. None is a page that has no value."""
        if parameter_id in self.given:
            return {self.given[parameter_id]}
        markings = {snapshot_id: it[parameter_id] for snapshot_id, it in self.marks.items() if parameter_id in it}
        return {(snapshot_id, mark) for snapshot_id, it in markings.items() for mark in it.picked or (None,)}

    def hand_over(self, source_id: int, target_id: int) -> None:
        """Two parameters became one. The target's own marks win."""
        if target_id not in self.parameter_ids():
            for by_parameter in self.marks.values():
                if source_id in by_parameter:
                    by_parameter[target_id] = by_parameter[source_id]
            if source_id in self.given:
                self.given[target_id] = self.given[source_id]
        self.forget(source_id)

    def parameter_ids(self) -> set[int]:
        return {parameter_id for markings in self.marks.values() for parameter_id in markings} | set(self.given)


class Teaching(Struct, omit_defaults=True):
    page: Lesson
    item: Lesson
    item_link: Path | None = None
    paging: Paging | None = None
    paging_is_decided: bool = False  # so that Gid does not tick again what the user has unticked

    def about(self, parameter_id: int) -> set[Field | tuple[int, Mark | None]]:
        return self.page.about(parameter_id) | self.item.about(parameter_id)

    def parameter_ids(self) -> set[int]:
        return self.page.parameter_ids() | self.item.parameter_ids()


def untaught() -> Teaching:
    return Teaching(Lesson(), Lesson())
