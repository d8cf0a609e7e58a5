"""What the annotator's screen sends: an element of the page, a parameter, and what was typed."""

import dataclasses

from extraction.learning.marks import Mark
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from webapp.marking.bench import Bench
from webapp.parameters.editing import accept_named
from webapp.parameters.models import Parameter


@dataclasses.dataclass
class Click:
    bench: Bench
    snapshot_id: int  # the one on the user's screen, which a worker may since have replaced
    page: Page
    sent_parameter: Parameter | None
    sent_node: int | None
    number: int | None  # which list or step, or the first of two nodes
    name: str
    attribute: str
    text: str
    value: str

    @property
    def node(self) -> int:
        if self.sent_node is None or self.sent_node >= len(self.page.nodes):
            raise GidError(say("Click an element of the page first."))
        return self.sent_node

    @property
    def element(self) -> Element:
        return self.page.nodes[self.node]

    @property
    def mark(self) -> Mark:
        is_whole = self.text == visible_text(self.element)
        return Mark(self.node, self.attribute, "" if is_whole or self.attribute else self.text)

    @property
    def parameter(self) -> Parameter:
        return self.sent_parameter or accept_named(self.bench.project, self.name)
