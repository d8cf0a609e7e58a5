from django import template

from webapp.health.standing import standing_of

register = template.Library()
register.filter("standing", standing_of)
