"""Giving memory back to the system, between the stages of long work."""

import ctypes
import gc
import sys


def release_unused() -> None:
    """It takes about a tenth of a second in a large class, so call it only after slower work."""
    gc.collect()
    # The GNU C library keeps what is freed for the thread that used it, which has often ended.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
