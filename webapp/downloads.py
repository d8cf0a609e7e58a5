import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpRequest

from extraction.exports import Table, export
from webapp.templatetags.gid import said


def download(request: HttpRequest, table: Table, stem: str) -> FileResponse:
    """The table in the format that `?format=` names. What the format had to change is told on the next screen."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    written = export(request.GET.get("format", "csv"), table, file, stem)
    for note in written.notes:
        messages.info(request, said(note))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=stem + written.ending, content_type=written.mime)
