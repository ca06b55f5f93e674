"""Gathers the manual's code in one language into one file: extract.py cpp|c|fortran OUTPUT PAGE..."""

import re
import sys
from pathlib import Path

# A function with a body, which cannot stand inside another.
DEFINITION = re.compile(r"^(?:static int|void) \w+\([^)]*\) \{$.*?^\}$", re.M | re.S)
INCLUDE = re.compile(r"^#include .*$", re.M)


def blocks(page, language):
    """Each block's first line number and its text."""
    text = page.read_text()
    for found in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.M | re.S):
        yield text.count("\n", 0, found.start(1)) + 1, found[1]


def wrapped(page, line, code, language):
    """The block as the body of a function, whose free names come from the context's header."""
    name = page.stem.replace("-", "_").lower() + "_page"
    outside = "\n".join(DEFINITION.findall(code))
    body = INCLUDE.sub("", DEFINITION.sub(lambda found: "\n" * found[0].count("\n"), code))
    # A launch in CUDA's own syntax is a call to any other compiler.
    body = re.sub("<<<.*>>>", "", body)
    function = f'{outside}\nint {name}_{line}(void) {{\n#line {line} "{page}"\n{body}return 0;\n}}\n'
    includes = "".join(f"{include}\n" for include in INCLUDE.findall(code))
    return function if language == "c" else f"{includes}namespace manual::{name} {{\n{function}}}\n"


def main(language, output, *pages):
    found = [(page, *block) for page in map(Path, pages) for block in blocks(page, language)]
    assert found, f"there is no {language} in the manual"
    if language == "fortran":
        Path(output).write_text("".join(code for _, _, code in found))
        return
    header = "context.h" if language == "c" else "context.hpp"
    Path(output).write_text(
        f'#include "tests/docs/{header}"\n' + "".join(wrapped(*one, language) for one in found)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
