from django import template

from webapp.charts.axes import Scale
from webapp.charts.drawing import stroke
from webapp.projects.models import Project

register = template.Library()


@register.inclusion_tag("charts/sparkline.html")
def sparkline(project: Project) -> dict[str, object]:
    """Makes no query if the project came with its `fact_base`."""
    trend = project.fact_base.trend if hasattr(project, "fact_base") else None
    values = [value for _, value in trend.points if value is not None] if trend else []
    if trend is None or len(values) < 2:
        return {}
    x, y = Scale(trend.points[0][0], trend.points[-1][0]), Scale(float(min(values)), float(max(values)))
    return {"project": project, "trend": trend, "stroke": stroke(trend.points, x, y), "latest": values[-1]}
