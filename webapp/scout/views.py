"""No address here names a user: each view reaches only the scout of whoever asks."""

import functools
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, retarget

from accounts.access import user_of
from accounts.models import Role as TeamRole
from accounts.models import User
from extraction.messages import GidError, say
from webapp.activity.recording import record
from webapp.forms import chosen, cleaned
from webapp.pages.engines import engine_choices
from webapp.projects.scope import projects_of
from webapp.scout import feedback
from webapp.scout.forms import InterestForm, SettingsForm
from webapp.scout.importing import take, uploaded_history
from webapp.scout.jobs import send_on
from webapp.scout.models import Errand, Interest, Scout, ScoutPage
from webapp.scout.offers import Offers
from webapp.templatetags.gid import said

Role = ScoutPage.Role
View = Callable[..., HttpResponse]

FINDS_OF_AN_INTEREST = 4
PAGES_LISTED = 50
OF_FINDS = (Role.FOUND, Role.LIKED, Role.DISLIKED)


def changes_scout(view: View) -> View:
    @require_POST
    @functools.wraps(view)
    def posted(request: HttpRequest, **ids: Any) -> HttpResponse:
        try:
            return view(request, feedback.scout_of(user_of(request)), **ids)
        except GidError as error:
            messages.error(request, said(error.message))
            return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect("scout")

    return posted


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "scout/scout.html", _overview(user_of(request)))


def _overview(user: User) -> dict[str, object]:
    scout = Scout.objects.filter(user=user).first()
    if scout is None:
        return {}
    errand = scout.errands.first()  # before the finds: if it ends meanwhile, the page is still loaded again
    offers, finds = Offers(user), defaultdict(list)
    for find in _best_first(scout.pages.all()):
        finds[find.interest_id].append(find)
    examples = Count("pages", filter=Q(pages__role__in=ScoutPage.EXAMPLES))
    interests = list(scout.interests.annotate(size=examples).order_by("is_muted", "-size", "id"))
    return {
        "scout": scout,
        "errand": errand,
        "interests": interests,
        "sections": [
            (it, len(finds[it.pk]), [offers.of(find) for find in finds[it.pk][:FINDS_OF_AN_INTEREST]])
            for it in interests
            if finds[it.pk] and not it.is_muted
        ],
        "projects": offers.projects,
        "engines": [name for key, name in engine_choices(user) if key in scout.engines],
    }


def progress(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if errand := Errand.objects.filter(scout__user=user).first():
        return render(request, "scout/progress.html", {"errand": errand})
    # Reloading the whole page would take away what an import has just said about its files.
    return retarget(render(request, "scout/overview.html", _overview(user)), "#scout")


def lesson(request: HttpRequest) -> HttpResponse:
    """Under a find that was just judged. The others do not move by themselves, as the next click is on its way."""
    is_learning = Errand.objects.filter(scout__user=user_of(request), kind=Errand.Kind.RETRAIN).exists()
    return render(request, "scout/lesson.html", {"is_learning": is_learning})


def interest(request: HttpRequest, interest_id: int) -> HttpResponse:
    user = user_of(request)
    found = get_object_or_404(Interest, scout__user=user, pk=interest_id)
    offers = Offers(user)
    taught = found.pages.exclude(role=Role.FOUND).only("interest", "url", "title", "role")
    context = {
        "interest": found,
        "offers": [offers.of(find) for find in _best_first(found.pages.all())[:PAGES_LISTED]],
        "projects": offers.projects,
        "taught": taught.order_by("-changed_at", "id")[:PAGES_LISTED],
    }
    return render(request, "scout/interest.html", context)


def settings(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if request.method != "POST":
        form = SettingsForm(Scout.objects.filter(user=user).first() or feedback.new_scout(user))
    elif (form := SettingsForm(feedback.scout_of(user), request.POST)).is_valid():
        form.save()
        return redirect("scout")
    return render(request, "scout/settings.html", {"form": form})


@changes_scout
def learn(request: HttpRequest, scout: Scout) -> HttpResponse:
    Scout.objects.filter(pk=scout.pk).update(problem=None)
    send_on(scout, Errand.Kind.LEARN)
    return redirect("scout")


@changes_scout
def import_history(request: HttpRequest, scout: Scout) -> HttpResponse:
    for file in request.FILES.getlist("files"):
        try:
            history = uploaded_history(file)
        except GidError as error:
            messages.error(request, said(error.message))
            continue
        counts = {"name": file.name, "new": take(scout, history), "personal": history.personal}
        lines = [_("“%(name)s”: new pages: %(new)s; left out as personal: %(personal)s.") % counts]
        if history.bad_lines:
            lines.append(_("Lines that could not be read: %(count)s.") % {"count": history.bad_lines})
        messages.success(request, " ".join(lines))
        send_on(scout, Errand.Kind.LEARN)
    return redirect("scout")


@changes_scout
def search(request: HttpRequest, scout: Scout) -> HttpResponse:
    heeded = scout.interests.filter(is_muted=False)
    feedback.search_with(scout, {it: request.POST.getlist(f"queries-{it.pk}") for it in heeded})
    return redirect("scout")


@changes_scout
def turn_off(request: HttpRequest, scout: Scout) -> HttpResponse:
    feedback.turn_off(scout)
    return redirect("scout")


@changes_scout
def erase(request: HttpRequest, scout: Scout) -> HttpResponse:
    scout.delete()
    messages.success(request, _("The scout is erased, with all that it knew about you."))
    return redirect("scout")


@changes_scout
def change_interest(request: HttpRequest, scout: Scout, interest_id: int) -> HttpResponse:
    found = get_object_or_404(scout.interests, pk=interest_id)
    match request.POST.get("action"):
        case "delete":
            feedback.delete_interest(found)
        case "mute" | "unmute" as action:
            feedback.mute(found, is_muted=action == "mute")
        case _:
            typed = cleaned(InterestForm(request.POST))
            feedback.edit(found, typed["name"], typed["queries"].splitlines())
    return redirect("scout")


@changes_scout
def forget(request: HttpRequest, scout: Scout, page_id: int) -> HttpResponse:
    get_object_or_404(scout.pages, pk=page_id)
    feedback.forget(scout.pages.filter(pk=page_id))
    send_on(scout, Errand.Kind.RETRAIN)
    return HttpResponse()


@changes_scout
def judge(request: HttpRequest, scout: Scout, page_id: int) -> HttpResponse:
    find = get_object_or_404(scout.pages, pk=page_id, role__in=OF_FINDS)
    if (verdict := request.POST.get("verdict", "")) not in OF_FINDS:
        raise Http404
    feedback.judge(find, Role(verdict))
    offers = Offers(scout.user)
    context = {"offer": offers.of(find), "projects": offers.projects, "is_just_judged": True}
    return render(request, "scout/find.html", context)


@changes_scout
def add(request: HttpRequest, scout: Scout, page_id: int) -> HttpResponse:
    find = get_object_or_404(scout.pages, pk=page_id, role__in=OF_FINDS)
    editable, posted = projects_of(scout.user, TeamRole.EDITOR), request.POST.get("project")
    project = feedback.add_to_project(find, chosen(editable, posted) if posted else None)
    record(project.workspace, scout.user, say("Added pages"), project)
    return render(request, "scout/find.html", {"offer": Offers(scout.user).of(find), "added_to": project})


def _best_first(pages: QuerySet[ScoutPage]) -> QuerySet[ScoutPage]:
    return pages.filter(role=Role.FOUND, score__gt=0).defer("packed_digest").order_by("-score", "id")
