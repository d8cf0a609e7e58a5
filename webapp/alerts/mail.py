from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.text import Truncator

from extraction.messages import GidError, say
from webapp.alerts.models import Delivery
from webapp.alerts.sending import PassingError, Wording

SUBJECT_LENGTH = 150


def send(delivery: Delivery) -> None:
    if not settings.MAIL_IS_SET:
        raise GidError(say("This server has no mail set up. Ask its administrator to set GID_EMAIL_URL."))
    subject, lines, url = Wording.of(delivery.notice)
    letter = EmailMessage(
        Truncator(subject.replace("=?", "= ?")).chars(SUBJECT_LENGTH),  # a mail reader would decode what follows "=?"
        "\n".join([subject, "", *lines, "", url]),
        to=[delivery.channel.user.email],
        headers={"Auto-Submitted": "auto-generated", "Message-ID": _message_id(delivery)},
    )
    try:
        letter.send()
    except OSError as error:  # those of smtplib too
        raise PassingError(say("The mail server did not take the letter. Check GID_EMAIL_URL.")) from error


def _message_id(delivery: Delivery) -> str:
    """The same in every attempt, so that a mailbox can drop the repeat if a worker died just after sending."""
    return f"<{delivery.token.hex}@{urlsplit(settings.PUBLIC_URL).hostname}>"
