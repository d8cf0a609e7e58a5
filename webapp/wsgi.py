from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from webapp.home import use_site_settings

use_site_settings()
application = get_wsgi_application()
get_resolver().check()  # imports every view now, so that the first visitor does not wait for it
