"""Every setting that an operator may change is a GID_* environment variable, listed in docs/deployment.md."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from webapp import home

django_stubs_ext.monkeypatch()
env = environ.Env()

DATA_DIR = home.data_dir()
PUBLIC_URL: str = env.str("GID_PUBLIC_URL", "").rstrip("/") or f"http://127.0.0.1:{env.int('GID_PORT', 8000)}"
REGISTRATION_OPEN: bool = env.bool("GID_REGISTRATION_OPEN", True)
SNAPSHOT_DAYS: int = env.int("GID_SNAPSHOT_DAYS", 30)  # 0 keeps the pages of runs for good
RUN_MAX_PAGES: int = env.int("GID_RUN_MAX_PAGES", 500_000)
TELEGRAM_URL: str = env.str("GID_TELEGRAM_URL", "https://api.telegram.org").rstrip("/")
SAMPLES_PORT: int = env.int("GID_SAMPLES_PORT", 0)  # set by `gid up --demo`

SECRET_KEY = env.str("GID_SECRET_KEY", "") or home.secret_key()
DEBUG = env.bool("GID_DEBUG", False)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(PUBLIC_URL).hostname]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_TLS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]  # a monitor asks past the proxy

INSTALLED_APPS = [
    "webapp",
    "accounts",
    "webapp.projects",
    "webapp.tasks",
    "webapp.snapshots",
    "webapp.pages",
    "webapp.parameters",
    "webapp.marking",
    "webapp.runs",
    "webapp.facts",
    "webapp.repairs",  # after the facts and before whatever reports on a run: receivers are called in this order
    "webapp.schedules",
    "webapp.alerts",
    "webapp.health",
    "webapp.charts",
    "webapp.activity",
    "webapp.sharing",
    "webapp.library",
    "webapp.scout",
    "webapp.reading",
    "webapp.search",
    "webapp.feeds",
    "webapp.administration",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "django_rq",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "webapp.middleware.content_security_policy",
    "webapp.middleware.whole_page_sign_in",
    "accounts.middleware.user_time_zone",
    "webapp.activity.middleware.record_activity",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "webapp.urls"

# The wheel carries templates and static files inside `webapp`, where Django finds them; a checkout has them on top.
CHECKOUT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (CHECKOUT / "manage.py").exists()
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CHECKOUT / "templates"] if IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "webapp.templatetags.gid"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "webapp.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [CHECKOUT / "static"] if IN_CHECKOUT else []
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": env.db("GID_DATABASE_URL", f"sqlite:///{DATA_DIR / 'gid.sqlite3'}")}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes writers queue for the lock, where a deferred transaction would fail on upgrading to it.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA mmap_size=1073741824",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

REDIS_URL: str = env.str("GID_REDIS_URL", "") or f"unix://{home.redis_socket()}?db=0"
RQ_QUEUES = {name: {"URL": REDIS_URL, "DEFAULT_TIMEOUT": 900} for name in ("interactive", "scheduled", "runs")}
RQ_SHOW_ADMIN_LINK = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "dashboard"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "accounts.forms.attempted_email"
AXES_CLIENT_IP_CALLABLE = "accounts.proxy.client_address"
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

# With no mail server, letters go to the terminal, where the operator can pass a reset link on.
MAIL_IS_SET = bool(env.str("GID_EMAIL_URL", ""))
vars().update(env.email("GID_EMAIL_URL", "consolemail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("GID_EMAIL_FROM", f"Gid <gid@{urlsplit(PUBLIC_URL).hostname}>")

LANGUAGE_CODE = "ru"
LANGUAGES = [("ru", "Русский"), ("en", "English")]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
FORMAT_MODULE_PATH = "webapp.formats"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"terminal": {"class": "logging.StreamHandler", "level": "WARNING"}},
    "root": {"handlers": ["terminal"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
