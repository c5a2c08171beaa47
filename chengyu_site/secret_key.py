import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

KEY_FILE = "secret_key"


def stored_secret_key(folder: Path) -> str:
    """The key kept in `folder`, generated on first use."""
    path = folder / KEY_FILE
    if not path.exists():
        # Linking a finished file means that neither a crash nor a second process can leave half a key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
