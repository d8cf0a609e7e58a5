from django.urls import path

from webapp.alerts.views import remove_rule
from webapp.health.views import accept
from webapp.schedules import views

urlpatterns = [
    path("schedule/", views.schedule, name="schedule"),
    path("schedule/timing/", views.pick_timing, name="schedule_pick"),
    path("schedule/sites/<int:site_id>/", views.decide_on_site, name="site_decide"),
    path("schedule/normal/", accept, name="health_accept"),
    path("schedule/alerts/", views.add_rule, name="rule_add"),
    path("schedule/alerts/<int:rule_id>/remove/", remove_rule, name="rule_remove"),
]
