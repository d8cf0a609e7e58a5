from django.conf import settings
from django.db import models
from django.urls import reverse

from accounts.models import User, invitation_end, invitation_token


class Admission(models.Model):
    """A link by which one person makes an account, even while registration is closed."""

    token = models.CharField(max_length=40, unique=True, default=invitation_token)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="admissions")
    expires_at = models.DateTimeField(default=invitation_end)

    class Meta:
        ordering = ["-id"]

    @property
    def link(self) -> str:
        return settings.PUBLIC_URL + reverse("admission", args=[self.token])
