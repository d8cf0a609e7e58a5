"""Taking one's data away, and leaving."""

import tempfile

from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.access import user_of
from accounts.models import User
from extraction.messages import GidError
from webapp.administration.exporting import write_account
from webapp.administration.forms import FarewellForm
from webapp.administration.users import delete_account
from webapp.templatetags.gid import said


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        write_account(user_of(request), file)
    except GidError as error:
        file.close()
        messages.error(request, said(error.message))
        return redirect("profile")
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="gid-account.zip")


def delete(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=user_of(request).pk)  # a copy: a refused deletion must not leave the request's changed
    form = FarewellForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            delete_account(user)
        except GidError as error:
            form.add_error(None, said(error.message))
        else:
            logout(request)
            return redirect("login")
    return render(
        request, "administration/farewell.html", {"form": form, "projects": user.own_workspace.projects.all()}
    )
