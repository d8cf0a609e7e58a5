import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpRequest

from extraction.exports import Table, export
from extraction.messages import Message
from webapp.templatetags.gid import said


def download(request: HttpRequest, table: Table, stem: str) -> FileResponse:
    """The table in the format that `?format=` names. What the format had to change is told on the next screen."""
    response, notes = exported(request.GET.get("format", "csv"), table, stem)
    for note in notes:
        messages.info(request, said(note))
    return response


def exported(format_key: str, table: Table, stem: str) -> tuple[FileResponse, list[Message]]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    ending, mime, notes = export(format_key, table, file, stem)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=stem + ending, content_type=mime), notes
