import uuid
from decimal import Decimal
from typing import Any

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from msgspec import Struct

from accounts.models import User
from extraction.messages import Message
from extraction.values.types import NUMERIC_KINDS
from extraction.values.units import convert
from webapp.fields import struct_field
from webapp.parameters.models import MAX_UNIT, Parameter
from webapp.projects.models import Project
from webapp.sealing import seal, unseal


class Rule(models.Model):
    """What one person wants to hear about a project's values."""

    class Kind(models.TextChoices):
        ABOVE = "above", _("rises above")
        BELOW = "below", _("falls below")
        CHANGED = "changed", _("changes by")
        NEW = "new", _("a new row appears")

    project = models.ForeignKey(Project, models.CASCADE, related_name="rules")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    parameter = models.ForeignKey(Parameter, models.CASCADE, null=True, related_name="rules")
    amount: Decimal = struct_field(Decimal, default=Decimal)  # the threshold, or the percentage
    unit = models.CharField(max_length=MAX_UNIT, blank=True)  # of the threshold; the parameter's may change
    only = models.CharField(max_length=200, blank=True)  # words that a row must have
    checked_up_to = models.BigIntegerField(default=0)  # an observation's id, so that none is reported twice

    class Meta:
        ordering = ["id"]

    def amount_for(self, parameter: Parameter) -> Decimal | None:
        """In the parameter's unit. None if its values cannot be compared with the amount."""
        if parameter.kind not in NUMERIC_KINDS:
            return None
        if self.kind == Rule.Kind.CHANGED or not (self.unit and parameter.unit):
            return self.amount
        return convert(self.amount, self.unit, parameter.unit)

    @property
    def is_waiting(self) -> bool:
        return self.parameter is not None and self.amount_for(self.parameter) is None


class Hit(Struct, frozen=True):
    """A row that set a rule off, as a webhook gets it."""

    row: str
    url: str
    parameter: str | None = None
    value: Any = None
    previous: Any = None


class Notice(models.Model):
    """One message for one person. It is put into their language when it is shown or sent."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    message: Message = struct_field(Message)
    details: list[Message] = struct_field(list[Message], default=list)
    hits: list[Hit] = struct_field(list[Hit], default=list)
    link = models.TextField()  # a path on this site
    is_read = models.BooleanField(default=False)
    is_test = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user"], condition=models.Q(is_read=False), name="unread_notices")]

    @property
    def url(self) -> str:
        return f"{settings.PUBLIC_URL}{self.link}"


class Target(Struct, frozen=True):
    """Sealed as one, so that a secret cannot be pointed at another address."""

    address: str  # a webhook's URL, or a Telegram chat
    secret: str  # the signing key, or the bot's token


class Channel(models.Model):
    """A way by which a person's notices leave the site."""

    class Kind(models.TextChoices):
        EMAIL = "email", _("E-mail")
        TELEGRAM = "telegram", "Telegram"
        WEBHOOK = "webhook", _("Webhook")

    user = models.ForeignKey(User, models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=10, choices=Kind)
    label = models.CharField(max_length=300, blank=True)
    sealed_target = models.TextField(blank=True)  # letters have none: they go only to the account's own address

    class Meta:
        ordering = ["id"]

    @property
    def target(self) -> Target:
        return msgspec.json.decode(unseal(self.sealed_target), type=Target)

    @target.setter
    def target(self, target: Target) -> None:
        self.sealed_target = seal(msgspec.json.encode(target))

    @property
    def is_usable(self) -> bool:
        return self.kind != Channel.Kind.EMAIL or settings.MAIL_IS_SET


class Delivery(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("message", "on its way")
        SENT = "sent", pgettext_lazy("message", "delivered")
        FAILED = "failed", pgettext_lazy("message", "not delivered")

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    token = models.UUIDField(default=uuid.uuid4)  # the same in every attempt, so that a receiver can drop repeats
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    problem: Message | None = struct_field(Message, null=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["due_at"], condition=models.Q(state="waiting"), name="waiting_deliveries")]
