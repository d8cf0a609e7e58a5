"""Rules meet what a run has changed. Earlier values come from history, so a rule has no state to go stale."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from django.db import transaction
from django.db.models import Max, Q
from django.urls import reverse

from extraction.language.words import lemmas
from extraction.messages import Message, say
from extraction.values.types import Value
from webapp.alerts.models import Hit, Rule
from webapp.alerts.notifying import notify, speaking_to
from webapp.facts.history import Change, KnownRow, changes_of
from webapp.facts.models import Fact, FactBase
from webapp.facts.stored import Values, packed
from webapp.parameters.models import Parameter
from webapp.runs.models import Run
from webapp.templatetags.gid import shown

ROWS_LISTED = 20
MOST_HITS = 1000
LABEL_LENGTH = 120
Number = int | Decimal


def check_rules(last: Run) -> None:
    """Against each run that they have not met, up to this one: a rebuild of history may have held some up."""
    rules = list(last.project.rules.select_related("parameter", "user"))
    if not rules:
        return
    unchecked = last.project.observations.filter(pk__gt=min(it.checked_up_to for it in rules), run__lte=last.pk)
    for run_id, last_id in sorted(unchecked.values_list("run").annotate(Max("pk"))):
        _check(rules, last.project.runs.get(pk=run_id), last_id)


def _check(rules: list[Rule], run: Run, last_id: int) -> None:
    """One notice for each rule, however many rows set it off."""
    base = FactBase.of(run.project)
    if base.stale:
        return
    unchanged = FactBase.objects.filter(pk=base.pk, generation=base.generation)
    former = {_content(it.row, it.row.values | it.old) for it in changes_of(run) if it.kind == "changed"}
    for rule in rules:
        with speaking_to(rule.user):
            hits = list(islice(_hits(rule, run, base, former), MOST_HITS)) if _applies(rule, run) else []
            with transaction.atomic():
                behind = Rule.objects.filter(pk=rule.pk, checked_up_to__lt=last_id)
                if unchanged.exists() and behind.update(checked_up_to=last_id) and hits:
                    link = reverse("facts", args=[run.project_id])
                    notify(run.project, headline(rule), link, _lines(hits), to=[rule.user], hits=hits)


def headline(rule: Rule) -> Message:
    if rule.parameter is None:
        return say("New rows")
    name, amount = rule.parameter.name, _threshold(rule, rule.parameter)
    if rule.kind == Rule.Kind.CHANGED:
        return say("“%(name)s” has changed by at least %(percent)s%%", name=name, percent=shown(rule.amount))
    if rule.kind == Rule.Kind.ABOVE:
        return say("“%(name)s” is above %(amount)s", name=name, amount=amount)
    return say("“%(name)s” is below %(amount)s", name=name, amount=amount)


def _threshold(rule: Rule, parameter: Parameter) -> str:
    amount = rule.amount_for(parameter)
    number, unit = (rule.amount, rule.unit) if amount is None else (amount, parameter.unit)
    return f"{shown(number)} {unit}".strip()


def has_words(row: KnownRow, words: str) -> bool:
    """In any grammatical form: «Москва» finds «Погода в Москве»."""
    texts = [row.label, *(value for value in row.values.values() if isinstance(value, str))]
    return not words or set(lemmas(words)) <= set(lemmas(" ".join(texts)))


def _applies(rule: Rule, run: Run) -> bool:
    """In a first run every row is new, and a corrected spec changes values that the site did not change."""
    is_correction = run.on_stored_pages and not run.project.repairs.filter(rerun=run).exists()
    return rule.kind in (Rule.Kind.ABOVE, Rule.Kind.BELOW) or not (run.previous_id is None or is_correction)


def _content(row: KnownRow, values: Values) -> int:
    return hash((row.observation.url, packed(dict(sorted(values.items())))))


def _hits(rule: Rule, run: Run, base: FactBase, former: set[int]) -> Iterator[Hit]:
    parameter = rule.parameter
    amount = rule.amount_for(parameter) if parameter else rule.amount
    if amount is None:
        return
    for change in changes_of(run):
        row = change.row
        if change.kind == "gone" or row.observation.pk <= rule.checked_up_to or not has_words(row, rule.only):
            continue
        if _content(row, row.values) in former:  # a row with no key is known by its place, and this one only moved
            continue
        if hit := _new_row(change) if parameter is None else _crossing(rule, amount, parameter.pk, change, base):
            yield hit


def _new_row(change: Change) -> Hit | None:
    """Not one that was gone for a while and came back, nor a blank one."""
    row = change.row
    if change.kind != "new" or all(value is None for value in row.values.values()):
        return None
    was_known = Fact.objects.filter(line=row.line, key=row.key, pk__lt=row.observation.pk).exists()
    return None if was_known else Hit(row.label, row.observation.url)


def _crossing(rule: Rule, amount: Decimal, parameter_id: int, change: Change, base: FactBase) -> Hit | None:
    row = change.row
    value = _number(row.values.get(parameter_id))
    if value is None or (change.kind == "changed" and parameter_id not in change.old):
        return None
    if rule.kind != Rule.Kind.CHANGED and not _is_past(rule, amount, value):
        return None
    before = _number(change.old.get(parameter_id))
    if before is None:
        before = _last_known(base, row, parameter_id)
    if rule.kind == Rule.Kind.CHANGED:
        fires = before is not None and _differs_by(amount, Decimal(before), Decimal(value))
    else:
        fires = before is None or not _is_past(rule, amount, before)
    return Hit(row.label, row.observation.url, str(rule.parameter), value, before) if fires else None


def _differs_by(percent: Decimal, before: Decimal, value: Decimal) -> bool:
    return value != before and abs(value - before) * 100 >= percent * abs(before)


def _is_past(rule: Rule, amount: Decimal, value: Number) -> bool:
    return value > amount if rule.kind == Rule.Kind.ABOVE else value < amount


def _last_known(base: FactBase, row: KnownRow, parameter_id: int) -> Number | None:
    """Back past blanks and, where a date is in the key, to the same row of an earlier date."""
    moment = Fact.objects.values_list("moment", flat=True).get(pk=row.observation.pk)
    earlier = Fact.objects.filter(Q(moment__lt=moment) | Q(moment=moment, pk__lt=row.observation.pk), line=row.line)
    filled = earlier.alias(value=base.slot(parameter_id)).filter(value__isnull=False)
    fact = filled.select_related("observation").order_by("-moment", "-pk").first()
    return _number(fact.observation.values.get(parameter_id)) if fact else None


def _number(value: Value) -> Number | None:
    return value if isinstance(value, int | Decimal) and not isinstance(value, bool) else None


def _lines(hits: list[Hit]) -> list[Message]:
    lines = [Message("%(text)s", {"text": _line(hit)}) for hit in hits[:ROWS_LISTED]]
    if rest := len(hits[ROWS_LISTED:]):
        lines.append(say("More rows: %(count)s", count=f"{rest}+" if len(hits) == MOST_HITS else rest))
    return lines


def _line(hit: Hit) -> str:
    values = " → ".join(shown(value) for value in (hit.previous, hit.value) if value is not None)
    return ": ".join(filter(None, [hit.row[:LABEL_LENGTH], values]))
