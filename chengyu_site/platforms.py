"""Where the pinned torch can be installed. `./run` runs this first, with whatever Python it finds."""

import platform
import sys

REMEDY = "Chengyu runs on 64-bit Linux with glibc 2.28 or newer, and on Apple silicon with macOS 14 or newer."


def obstacle() -> str:
    """Why the dependencies cannot be installed here, or nothing."""
    python, system, machine = platform.python_version(), platform.system(), platform.machine()
    if system == "Darwin" and machine != "arm64":
        return "PyTorch has no build for Intel Macs, nor for a Python that runs under Rosetta. " + REMEDY
    # A Python that was built for an old macOS calls every new one 10.16.
    if system == "Darwin" and _numbers(platform.mac_ver()[0]) < (14,) and platform.mac_ver()[0] != "10.16":
        return f"PyTorch has no build for macOS {platform.mac_ver()[0]}. " + REMEDY
    if system == "Linux":
        library, version = platform.libc_ver()
        if machine not in ("x86_64", "aarch64") or library != "glibc" or _numbers(version) < (2, 28):
            return (
                f"PyTorch has no build for this Linux ({machine}, {library or 'no glibc'} {version}). "
                + REMEDY
            )
    elif system != "Darwin":
        return f"{REMEDY} On Windows, use WSL."
    if not (3, 11) <= _numbers(python) <= (3, 14):
        return f"Chengyu needs Python 3.11 to 3.14, not {python}. Install one, and name it in PYTHON."
    return ""


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())


if __name__ == "__main__":
    sys.exit(obstacle() or 0)
