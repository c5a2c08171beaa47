from django.core.management import BaseCommand


class OperatorCommand(BaseCommand):
    # Django's checks are for developers, and they import every page of the site.
    requires_system_checks = ()
