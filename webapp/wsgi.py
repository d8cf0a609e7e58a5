from django.core.wsgi import get_wsgi_application

from webapp.home import use_site_settings
from webapp.launch.warming import warm_up

use_site_settings()
application = get_wsgi_application()
warm_up()
