"""Writes the Fortran module troika_c from troika.h, so that the two cannot drift apart.

Usage: generate.py HEADER OUTPUT
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NUMBERS = {
    "int": "integer(c_int)",
    "int64_t": "integer(c_int64_t)",
    "uint64_t": "integer(c_int64_t)",
    "uint8_t": "integer(c_int8_t)",
    "size_t": "integer(c_size_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "char": "character(kind=c_char)",
}
POINTER = "type(c_ptr)"
# Pointers of these names to what is written are arrays. Any other points at one value.
WRITTEN_ARRAYS = {"channels", "text"}


@dataclass
class Declaration:
    """A field or a parameter."""

    base: str
    is_const: bool
    stars: int
    name: str
    extent: str

    @staticmethod
    def parse(text: str) -> "Declaration":
        match = re.fullmatch(r"(const )?(\w+)((?:\*| const)*) (\w+)(?:\[(\w+)\])?", text.strip())
        if match is None:
            raise ValueError(f"cannot translate '{text}'")
        const, base, stars, name, extent = match.groups()
        return Declaration(base, const is not None, stars.count("*"), name, extent or "")


class Translator:
    def __init__(self, header: str) -> None:
        self.text = " ".join(re.sub(r"//.*|^#.*", "", header, flags=re.MULTILINE).split())
        self.handles: list[str] = re.findall(r"typedef struct (\w+) \1;", self.text)
        self.structs: list[tuple[str, str]] = re.findall(r"typedef struct (\w+) \{(.*?);? ?\}", self.text)
        self.types = dict(NUMBERS)
        self.types |= {name: NUMBERS["int"] for name in re.findall(r"typedef int (\w+);", self.text)}
        self.types |= {name: "type(c_funptr)" for name in re.findall(r"typedef \w+ \(\*(\w+)\)", self.text)}
        self.types |= {name: f"type({name})" for name, _ in self.structs}

    def field(self, field: Declaration) -> str:
        if field.stars > 0:
            kind = f"type({field.base})" if field.base in self.handles and field.stars == 1 else POINTER
            return f"{kind} :: {field.name}" + (" = c_null_ptr" if kind == POINTER else "")
        return f"{self.types[field.base]} :: {field.name}" + (f"({field.extent})" if field.extent else "")

    def parameter(self, given: Declaration, is_list: bool) -> str:
        name = given.name
        if given.base in self.handles:
            if given.stars == 1:
                return f"type({given.base}), value :: {name}"
            return f"type({given.base}), intent({'in' if given.is_const else 'out'}) :: {name}" + (
                "(*)" if given.is_const else ""
            )
        if given.stars == 0:
            return f"{self.types[given.base]}, value :: {name}"
        if given.stars == 2 or given.base == "void":
            return f"{POINTER}, {'value' if given.stars == 1 else 'intent(out)'} :: {name}"
        intent = "in" if given.is_const else "inout"
        is_struct = given.base in dict(self.structs)
        is_array = is_list or name in WRITTEN_ARRAYS or (given.is_const and not is_struct)
        # What is absent is a null pointer.
        return f"{self.types[given.base]}, intent({intent}), optional :: {name}" + ("(*)" if is_array else "")

    def function(self, result: str, name: str, parameters: str) -> Iterator[str]:
        given = [Declaration.parse(text) for text in parameters.split(",") if text != "void"]
        keyword = "subroutine" if result == "void" else "function"
        yield f"{keyword} {name}( &"
        yield "    " + ", &\n        ".join(item.name for item in given) + ") bind(C)"
        yield "  import"
        for before, item in zip([None, *given], given, strict=False):
            yield "  " + self.parameter(item, before is not None and self.counts(before, item))
        if result != "void":
            yield f"  {POINTER if result.endswith('*') else self.types[result]} :: {name}"
        yield f"end {keyword}"

    @staticmethod
    def counts(before: Declaration, item: Declaration) -> bool:
        """Whether `item` is a list whose length is the parameter before it."""
        return item.stars == 1 and before.name.endswith(("count", "rank")) and item.name != "work"

    def lines(self) -> Iterator[str]:
        yield "! Generated from troika.h, which describes everything here."
        yield "module troika_c"
        yield "  use, intrinsic :: iso_c_binding"
        yield "  implicit none"
        for name, value in re.findall(r"(TROIKA_\w+) = (-?\d+)", self.text):
            yield f"  integer(c_int), parameter :: {name} = {value}"
        for name in self.handles:
            yield f"  type, bind(C) :: {name}\n    {POINTER} :: handle = c_null_ptr\n  end type"
        for name, body in self.structs:
            yield f"  type, bind(C) :: {name}"
            for text in body.split(";"):
                first, *others = text.split(",")
                yield "    " + ",".join([self.field(Declaration.parse(first)), *others])
            yield "  end type"
        yield "  interface"
        for result, name, parameters in re.findall(r"TROIKA_API (.*?) (\w+)\((.*?)\);", self.text):
            yield from ("    " + line for line in self.function(result, name, parameters))
        yield "  end interface"
        yield "end module"


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.write_text("\n".join(Translator(source.read_text()).lines()) + "\n")
