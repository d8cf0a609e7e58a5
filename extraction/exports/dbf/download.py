"""DBF as one download: the bare file, or a zip bundle."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from extraction.exports.dbf import PARAMS_FILE, overflow_path, write_dbf, write_params
from extraction.exports.dbf.text import CodePage
from extraction.exports.table import Table
from extraction.messages import Message


def write_download(
    table: Table, file: BinaryIO, stem: str, code_page: CodePage, *, bundle: bool
) -> tuple[bool, list[Message]]:
    """Gives whether the result is a bundle, which it is unasked when one DBF cannot hold the table."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        path = folder / _file_name(stem)
        notes = write_dbf(table, path, code_page)
        if not bundle and not overflow_path(path).exists():
            with path.open("rb") as written:
                shutil.copyfileobj(written, file)
            return False, notes
        write_params(table.columns, folder, code_page)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for member in sorted(folder.iterdir()):
                archive.write(member, member.name)
        return True, notes


def _file_name(stem: str) -> str:
    name = re.sub(r"[^\w-]+", "_", stem)[:60].strip("_") + ".dbf"
    return "facts.dbf" if name.upper() in (".DBF", PARAMS_FILE) else name
