from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also collects the engine's `say(...)` sentences."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=say"]
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
