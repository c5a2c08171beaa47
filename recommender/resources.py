"""Where the bundled files lie, in a checkout or in an installed wheel."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_BUNDLED = _ROOT / "chengyu_site" / "bundled"

# Holds fixtures/, templates/ and static/.
RESOURCE_DIR = _BUNDLED if _BUNDLED.is_dir() else _ROOT
WEIGHTS_DIR = _ROOT / "recommender" / "weights"
