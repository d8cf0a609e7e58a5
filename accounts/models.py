import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

MAX_TEAM_NAME = 100
INVITATION_LIFE = timedelta(days=7)


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    VIEWER = 1, _("viewer")
    EDITOR = 2, _("editor")
    OWNER = 3, _("owner")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    @transaction.atomic
    def create_user(self, email: str, password: str, **details: Any) -> "User":
        """The first account is the administrator."""
        user = self.model(email=email.lower(), **{"is_admin": not self.exists(), **details})
        user.set_password(password)
        user.save()
        Workspace.objects.create(person=user).memberships.create(user=user, role=Role.OWNER)
        return user

    def create_superuser(self, email: str, password: str) -> "User":
        return self.create_user(email, password, is_admin=True)


class User(AbstractBaseUser):
    email = models.EmailField(_("E-mail"), unique=True)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC")
    language = models.CharField(_("Language"), max_length=8, default="ru")  # of letters and alerts
    joined_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"


class Workspace(models.Model):
    """What owns projects: one person's own space, or a team."""

    name = models.CharField(_("Name"), max_length=MAX_TEAM_NAME, blank=True)
    person = models.OneToOneField(User, models.CASCADE, null=True, related_name="own_workspace")

    def __str__(self) -> str:
        return gettext("Personal") if self.person_id else self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.pk])


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_role_a_workspace")]

    def __str__(self) -> str:
        return self.user.email


def invitation_token() -> str:
    return secrets.token_urlsafe(24)


def invitation_end() -> datetime:
    return timezone.now() + INVITATION_LIFE


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def valid(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that admits one person, so that nobody who was removed comes back by it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    token = models.CharField(max_length=40, unique=True, default=invitation_token)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    project_id = models.BigIntegerField(null=True)  # what the newcomer sees first
    expires_at = models.DateTimeField(default=invitation_end)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def link(self) -> str:
        return f"{settings.PUBLIC_URL}{self.get_absolute_url()}"


class Token(models.Model):
    """Lets a script act as its user. Only a hash of the secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("Name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    can_write = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)

    class Meta:
        ordering = ["-id"]


class Limits(models.Model):
    max_pages = models.PositiveIntegerField(_("Pages in one run"), null=True, blank=True)
    max_runs = models.PositiveIntegerField(_("Runs at once"), null=True, blank=True)
    max_megabytes = models.PositiveIntegerField(_("Storage, MB"), null=True, blank=True)

    class Meta:
        abstract = True


class Installation(Limits):
    """The administrator's choices, in one row. Its limits are every user's, and a blank one is no limit."""

    registration_open = models.BooleanField(null=True)  # until it is chosen, GID_REGISTRATION_OPEN decides

    @classmethod
    def current(cls) -> "Installation":
        return cls.objects.first() or cls(pk=1)

    @property
    def is_open(self) -> bool:
        return settings.REGISTRATION_OPEN if self.registration_open is None else self.registration_open


class Allowance(Limits):
    """One user's own limits. A blank one is the installation's."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="allowance")
    stored_bytes = models.BigIntegerField(default=0)
    measured_at = models.DateTimeField(null=True)
