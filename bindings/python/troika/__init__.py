"""Portable compute kernels for CUDA, OpenCL and the CPU.

Operations take NumPy arrays and return NumPy arrays. If an operand is a troika.Array, or a
tensor on a GPU, the result is a troika.Array that stays on the device, and the call does not wait.

    c = troika.matmul(a, b, device="cuda")

Every operation takes `device`: a Device, or "cpu", "cuda", "opencl:1" or "auto". By default it is
that of the operands, else $TROIKA_BACKEND, else "auto". Most take `out`, an array for the result.
"""

from troika._core import *  # noqa: F403
from troika._core import __version__ as __version__
from troika._errors import Error as Error
from troika._errors import InvalidArgumentError as InvalidArgumentError
from troika._errors import OutOfMemoryError as OutOfMemoryError
from troika._errors import SolveError as SolveError
