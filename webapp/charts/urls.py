from django.urls import path

from webapp.charts import views

urlpatterns = [path("facts/chart/", views.chart, name="chart")]
