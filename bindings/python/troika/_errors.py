"""The exceptions of the package."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from troika._core import SolveReport


class Error(RuntimeError):
    """A failure of Troika. `code` is the name of its C++ ErrorCode, such as "unavailable"."""

    code: str


class InvalidArgumentError(Error, ValueError):
    """The call is wrong on any device: a shape, a type, a range."""


class OutOfMemoryError(Error, MemoryError):
    """A device has too little memory. It goes on working."""


class SolveError(Error):
    """A solver stopped short of its tolerance. `report` says how far it got."""

    report: "SolveReport"
