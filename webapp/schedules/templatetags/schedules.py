from django import template

from webapp.schedules.paused import gives_way_at

register = template.Library()
register.filter(gives_way_at)
