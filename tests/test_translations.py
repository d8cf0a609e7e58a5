from pathlib import Path

import polib
from django.core.management import call_command

ROOT = Path(__file__).parent.parent
CATALOGUE = "webapp/locale/ru/LC_MESSAGES/django"


def sentences(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or dict(entry.msgstr_plural) for entry in entries}


def test_the_compiled_catalogue_is_the_written_one():
    written = polib.pofile(ROOT / f"{CATALOGUE}.po")
    assert sentences(polib.mofile(ROOT / f"{CATALOGUE}.mo")) == sentences(written), "run scripts/translate"


def test_every_sentence_has_its_russian(tmp_path, monkeypatch, settings):
    for pattern in ("accounts/**/*.py", "extraction/**/*.py", "webapp/**/*.py", "templates/**/*.*"):
        for path in ROOT.glob(pattern):
            copy = tmp_path / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes())
    settings.LOCALE_PATHS = [tmp_path / "webapp/locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["ru"], verbosity=0)
    translated = sentences(polib.pofile(ROOT / f"{CATALOGUE}.po").translated_entries())
    assert sentences(polib.pofile(f"{CATALOGUE}.po")).keys() - translated.keys() == set(), "run scripts/translate"
