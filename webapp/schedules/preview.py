from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.schedules.forms import TimingForm


def next_slots(request: HttpRequest) -> HttpResponse:
    return render(request, "schedules/next_slots.html", {"form": TimingForm(request.GET)})
