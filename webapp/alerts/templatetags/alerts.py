from django import template
from django.db.models import Prefetch, QuerySet

from accounts.models import User
from webapp.alerts.models import Channel, Delivery
from webapp.alerts.notifying import inbox_of

register = template.Library()


@register.filter
def unread_count(user: User) -> int:
    return inbox_of(user).filter(is_read=False).count()


@register.filter
def channels_with_latest(user: User) -> QuerySet[Channel]:
    """Each has `latest`: a list of its last delivery, if it has had one."""
    return user.channels.prefetch_related(Prefetch("deliveries", Delivery.objects.order_by("-id")[:1], "latest"))


@register.filter
def gets_letters(user: User) -> bool:
    return user.channels.filter(kind=Channel.Kind.EMAIL).exists()
