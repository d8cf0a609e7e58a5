"""What the web server loads before it forks, so that no visitor waits for it and its processes share the memory."""

import gc

from django.conf import settings
from django.template.loader import get_template
from django.urls import get_resolver
from django.utils import translation

from extraction.language.words import lemmas

FIRST_SCREENS = ("base.html", "marking/annotator.html", "marking/side.html", "marking/chooser.html")


def warm_up() -> None:
    get_resolver().check()  # imports every view
    for name in FIRST_SCREENS:
        get_template(name)
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            get_resolver().reverse("dashboard")
    lemmas("словари dictionaries")
    gc.freeze()
