from django.core.handlers.wsgi import WSGIHandler

from kpsite.boot import start_django

start_django()
application = WSGIHandler()
