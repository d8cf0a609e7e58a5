from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from extraction.history.squid import SquidLog
from extraction.messages import GidError
from webapp.scout.importing import proxy_histories, take
from webapp.scout.models import Scout


class Command(BaseCommand):
    help = "Give the pages in Squid access logs to the scouts of users who agreed to it. Safe to repeat."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("logs", nargs="+", type=Path, metavar="LOG", help="access.log, plain or gzipped")
        parser.add_argument(
            "--map",
            action="append",
            required=True,
            metavar="NAME=EMAIL",
            help="Whose account a Squid user name or a client's IP address belongs to. Repeat it for each.",
        )

    def handle(self, *args: object, **options: Any) -> None:
        scouts = self._agreed(options["map"])
        logs = [SquidLog(path, str(path)) for path in options["logs"]]
        try:
            histories = proxy_histories(logs, scouts)
        except GidError as error:
            raise CommandError(error) from error
        # Consent may have been withdrawn while the logs were being read.
        still_agreed = Scout.objects.filter(takes_proxy_log=True)
        new = sum(take(scout, it) for scout, it in histories.items() if still_agreed.filter(pk=scout.pk).exists())
        self.stdout.write(
            f"Lines: {sum(log.lines for log in logs)}. Bad, and skipped: {sum(log.bad_lines for log in logs)}. "
            f"HTTPS tunnels, which name no page: {sum(log.tunnels for log in logs)}. New pages: {new}."
        )

    def _agreed(self, pairs: list[str]) -> dict[str, Scout]:
        agreed = Scout.objects.filter(takes_proxy_log=True, user__is_active=True).select_related("user")
        by_email = {scout.user.email: scout for scout in agreed}
        emails: dict[str, str] = {}
        for pair in pairs:
            name, _, email = (part.strip() for part in pair.lower().rpartition("="))
            if name in ("", "-") or "@" not in email:
                raise CommandError(f"--map {pair}: write it as NAME=EMAIL, for example anna=anna@example.org.")
            if emails.setdefault(name, email) != email:
                raise CommandError(f"--map gives {name} to two accounts. Keep one of them.")
            if email not in by_email:
                self.stdout.write(f"Skipped {email}: no such account has agreed to this in its scout's settings.")
        return {name: by_email[email] for name, email in emails.items() if email in by_email}
