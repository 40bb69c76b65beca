"""NumPy, imported on first use: listing exercises, or checking a number, never needs it."""

from typing import TYPE_CHECKING, Any, TypeAlias

__all__ = ["Array", "np"]

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
else:

    class _NumPy:  # importlib's LazyLoader is not safe with threads before Python 3.12
        def __getattr__(self, name):
            import numpy

            setattr(self, name, getattr(numpy, name))
            return getattr(self, name)

    np, Array = _NumPy(), Any
