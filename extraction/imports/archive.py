"""Zip files, which XLSX files are too."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from extraction.messages import GidError, say

MAX_UNPACKED_BYTES = 500 * 2**20


@contextmanager
def damage_reported() -> Iterator[None]:
    """The readers of zip, XLSX and DBF answer a damaged file with whatever exception it happens to cause."""
    try:
        yield
    except GidError:
        raise
    except Exception as error:
        raise GidError(say("The file is damaged or not what its name says. Save it again as XLSX or CSV.")) from error


def member_names(data: bytes, limit: int = MAX_UNPACKED_BYTES) -> list[str]:
    with damage_reported(), ZipFile(BytesIO(data)) as archive:
        # `zipfile` never unpacks more than the size that a member declares.
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise GidError(say("Unpacked, the file is larger than %(limit)s MB. Split it.", limit=limit // 2**20))
        return archive.namelist()
