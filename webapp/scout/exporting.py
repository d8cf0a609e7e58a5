"""What the scout knows of a user, for them to take away."""

from datetime import date, timedelta

from accounts.models import User
from webapp.scout.models import Scout, ScoutPage

FIRST_DAY = date(1970, 1, 1)
LAST_DAY = (date.max - FIRST_DAY).days  # release 0.1.0 stored whatever day a file stated


def scout_data(user: User) -> dict[str, object] | None:
    """Of a forgotten page only a hash is left, so it is not listed."""
    scout = Scout.objects.filter(user=user).first()
    if scout is None:
        return None
    pages = scout.pages.exclude(role=ScoutPage.Role.FORGOTTEN).order_by("id")
    return {
        **{name: getattr(scout, name) for name in ("is_on", "timing", "engines", "takes_proxy_log")},
        "interests": [
            {"id": it.pk, "name": str(it), "keywords": it.keywords, "queries": it.queries, "is_muted": it.is_muted}
            for it in scout.interests.all()
        ],
        "pages": [
            {**page, "days": [FIRST_DAY + timedelta(days=day) for day in page["days"] if day <= LAST_DAY]}
            for page in pages.values("url", "title", "role", "interest", "visits", "days")
        ],
    }
