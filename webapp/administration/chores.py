from datetime import timedelta

from axes.models import AccessLog
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.models import Invitation
from webapp.administration.machinery import CLOCK_KEY
from webapp.administration.models import Admission
from webapp.clock import every
from webapp.queues import redis

LONGEST_SILENCE_SECONDS = 60
SIGN_IN_RECORD_LIFE = timedelta(days=90)


@every(5)
def show_that_the_clock_goes() -> None:
    redis().set(CLOCK_KEY, 1, ex=LONGEST_SILENCE_SECONDS)


@every(24 * 3600)
def forget_spent_access() -> None:
    """Failed sign-ins are not here: the throttle clears its own."""
    now = timezone.now()
    SessionStore.clear_expired()
    AccessLog.objects.filter(attempt_time__lt=now - SIGN_IN_RECORD_LIFE).delete()
    for links in Invitation.objects, Admission.objects:
        links.filter(expires_at__lt=now).delete()
