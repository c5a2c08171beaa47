"""The one settings file. The environment variables are listed in docs/operators.md."""

import os
from datetime import timedelta
from logging import LogRecord
from pathlib import Path

from csp.constants import NONE, SELF

from chengyu_site import environment
from chengyu_site.secret_key import stored_secret_key
from recommender.resources import RESOURCE_DIR

DATA_DIR = environment.data_dir()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
CONTENT_DIR = RESOURCE_DIR / "fixtures"

SECRET_KEY = os.environ.get("CHENGYU_SECRET_KEY") or stored_secret_key(DATA_DIR)
DEBUG = environment.flag("CHENGYU_DEBUG")
BIND_ADDRESS = os.environ.get("CHENGYU_BIND") or "127.0.0.1"
PORT = environment.number("PORT", 8000, within=range(1, 65536))
WORKERS = environment.number("CHENGYU_WORKERS", min(2, os.cpu_count() or 1), within=range(1, 65))
ALLOWED_HOSTS = environment.allowed_hosts(BIND_ADDRESS)

BEHIND_HTTPS = environment.flag("CHENGYU_HTTPS")
# How many proxies stand in front, each adding to X-Forwarded-For.
PROXIES = environment.number("CHENGYU_PROXIES", int(BEHIND_HTTPS), within=range(10))
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

MAX_REQUEST_BYTES = 32 * 1024 * 1024
# The fields of a form, without its files.
DATA_UPLOAD_MAX_MEMORY_SIZE = 3 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 10

RECOMMENDER_MODEL = environment.choice("CHENGYU_MODEL", ["bert", "bilstm"])
PRECOMPUTE_PREDICTIONS = environment.flag("CHENGYU_PRECOMPUTE", default=True)
# Functions that an app needs from one below it, which it must not import.
DESCRIPTION_SEARCH = "quiz.system.descriptions.idioms_described"
EXAM_SECRECY_CHECK = "quiz.classes.secrecy.withhold_exam_text"
ANYONE_MAY_TEACH = environment.choice("CHENGYU_TEACHERS", ["anyone", "approved"]) == "anyone"

INSTALLED_APPS = [
    "chengyu_site",
    "recommender",
    "quiz.accounts",
    "quiz.idioms",
    "quiz.problems",
    "quiz.system",
    "quiz.sets",
    "quiz.practice",
    "quiz.classes",
    "quiz.live",
    "quiz.writing",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "chengyu_site.middleware.client_address",
    "chengyu_site.middleware.InputLimits",
    "chengyu_site.resending.OncePerForm",
    "quiz.accounts.sessions.Middleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "chengyu_site.middleware.htmx_responses",
    "chengyu_site.middleware.Refusals",
    "quiz.idioms.display.reader_preferences",
    "quiz.classes.middleware.ExamConditions",
    "quiz.classes.middleware.Vanishings",
    "quiz.live.middleware.DeletedGames",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "chengyu_site.urls"
WSGI_APPLICATION = "chengyu_site.wsgi.application"

FORM_RENDERER = "chengyu_site.labels.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "chengyu_site.context.page",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [RESOURCE_DIR / "templates" / "jinja"],
        "OPTIONS": {"environment": "quiz.problems.jinja.environment"},
    },
]

DATABASES = {"default": environment.database(DATA_DIR)}
DAILY_BACKUPS = environment.number("CHENGYU_DAILY_BACKUPS", 7, within=range(1000))
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "quiz.accounts.sessions.Backend"]
PASSWORD_HASHERS = ["quiz.accounts.passwords.Hasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "practice:home"
SESSION_ENGINE = "quiz.accounts.sessions"
# A guest's history is reachable only through the session.
SESSION_COOKIE_AGE = 365 * 24 * 3600

# A whole class shares one address, so an address alone never locks anyone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "quiz.accounts.passwords.tried_username"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "简体中文"), ("zh-hant", "繁體中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = SESSION_COOKIE_AGE
FORMAT_MODULE_PATH = "chengyu_site.formats"
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = environment.time_zone("CHENGYU_TIME_ZONE", "Asia/Shanghai")

STATIC_URL = "/static/"
STATICFILES_DIRS = [RESOURCE_DIR / "static"]
# Static files are served from where they lie, so that there is nothing to build.
WHITENOISE_USE_FINDERS = True


def _is_worth_logging(record: LogRecord) -> bool:
    """Whatever waits for the site to get ready, or for a busy model, asks many times."""
    is_retry = getattr(record, "status_code", 0) == 429 or record.getMessage().endswith(": /healthz")
    return bool(record.exc_info) or not is_retry


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "[%(asctime)s] [%(levelname)s] %(message)s"}},
    "filters": {"no_retries": {"()": "django.utils.log.CallbackFilter", "callback": _is_worth_logging}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"quiz": {"level": "INFO"}, "django.request": {"filters": ["no_retries"]}},
}
