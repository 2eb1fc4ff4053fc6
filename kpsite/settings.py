import os
from pathlib import Path
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from kpsite import environment

ROOT = Path(__file__).resolve().parent.parent
KPSITE_HOME = environment.home()
SECRET_KEY = environment.secret_key(KPSITE_HOME)
DEBUG = False

PUBLIC_URL = environment.public_url()
# Where other people reach the site. `kpsite serve --host` sets the network address.
SHARED_URL = PUBLIC_URL or os.environ.get("KPSITE_NETWORK_URL", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
elif SHARED_URL:
    # Colleagues may know this machine by any name, and no link is built from the Host header.
    ALLOWED_HOSTS = ["*"]
USES_HTTPS = PUBLIC_URL.startswith("https://")
# kpsite itself speaks only HTTP, so an HTTPS address means that a proxy stands before it.
PROXIES = environment.whole_number("KPSITE_PROXIES", int(USES_HTTPS), least=0, most=9)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = USES_HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc or None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 * USES_HTTPS
# These ask for HSTS on subdomains and in browsers' lists, which would bind the owner's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_NAME = "kpsite_session"
CSRF_COOKIE_NAME = "kpsite_csrf"
CSRF_FAILURE_VIEW = "kpsite.refusals.expired_form"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials",
    "corpus",
    "extraction",
    "groups",
    "annotation",
    "evaluation",
    "kpsite",
]
MIDDLEWARE = [
    "kpsite.proxy.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kpsite.api.errors.ErrorShapeMiddleware",
    "kpsite.middleware.SiteMiddleware",
    "kpsite.admission.AdmissionMiddleware",
    "kpsite.refusals.explain_wrong_method",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kpsite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "corpus.views.context.site",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "common.components",
            ],
        },
    }
]
FORM_RENDERER = "common.forms.FormRenderer"

DATABASES = {"default": environment.database(KPSITE_HOME, environment.secret("DATABASE_URL"))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = KPSITE_HOME / "files"
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

# Static files are served from where they are installed, so nothing has to be collected.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "corpus.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "corpus.views.accounts.login_name"
AXES_LOCKOUT_TEMPLATE = "corpus/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT_OPTIONS = environment.broker(KPSITE_HOME)
if CELERY_BROKER_URL.startswith("rediss://"):
    # Told nothing, kombu verifies nothing. Options in the URL take the place of these, and then
    # redis-py's own defaults, which are the same, hold for the rest.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# A child forked after OpenMP has started dies.
CELERY_WORKER_POOL_START_METHOD = "spawn"
# It has to start Django, on a machine that may be busy.
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 120
# In kB. A process that has loaded torch, or counted a large collection, ends with its batch.
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 500 * 1024
if CELERY_BROKER_URL.startswith("filesystem"):
    CELERY_BROKER_TRANSPORT = "corpus.jobs.folder_broker:Transport"
CELERY_TASK_DEFAULT_QUEUE = "batches"
# A message counts against its worker until it is done, so a busy one takes none from the idle.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
# The modules that hold jobs' steps.
CELERY_IMPORTS = [
    "corpus.imports.stages",
    "corpus.jobs.deletion",
    "corpus.people.refresh",
    "corpus.pipeline",
    "evaluation.learning",
    "evaluation.reports.job",
    "evaluation.studies.job",
    "extraction.products",
    "groups.products",
    "kpsite.archive.restore",
]
WORKER_PROCESSES = environment.whole_number(
    "KPSITE_WORKER_PROCESSES", environment.PROCESSES, most=256
)
# A worker that has been silent for this long is taken to be dead.
JOB_SILENCE_SECONDS = environment.whole_number("KPSITE_JOB_SILENCE_SECONDS", 30, most=3600)
JOB_BATCH_SECONDS = environment.whole_number("KPSITE_JOB_BATCH_SECONDS", 1800, most=86_400)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
