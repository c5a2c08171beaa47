"""The replies to forms that were just sent, which `chengyu_site.resending` gives again."""

import base64
import pickle
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from quiz.accounts.models import Receipt

LIFETIME = timedelta(minutes=10)


class Submission:
    """A form as it was sent. Its reply may hold a session or a pupil's password, so it is encrypted
    with a key that only the same form gives again."""

    def __init__(self, content: str) -> None:
        secret = salted_hmac("receipt", content, algorithm="sha512").digest()
        self.fingerprint = secret[:16].hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(secret[32:]))

    def kept_reply(self) -> Any:
        live = Receipt.objects.filter(pk=self.fingerprint, expires_at__gt=timezone.now())
        sealed = live.values_list("reply", flat=True).first()
        return pickle.loads(self._cipher.decrypt(sealed)) if sealed else None

    def keep_reply(self, reply: object) -> None:
        # Pickled, as Django's own cache keeps a response.
        sealed, now = self._cipher.encrypt(pickle.dumps(reply)).decode(), timezone.now()
        with transaction.atomic():
            Receipt.objects.filter(expires_at__lte=now).delete()
            Receipt(self.fingerprint, reply=sealed, expires_at=now + LIFETIME).save()
