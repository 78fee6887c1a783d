"""Chooses where to type in a target, from its text alone, so that any target of any release can be measured."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# A pattern that stands alone, with a named operand in its source, and an instruction as its result.
_PATTERN = re.compile(
    r"^def : \w*Pat\s*<\s*\([^;\"]*?\w:\$(?P<name>\w+)[^;\"]*?\),\s*\((?P<result>[A-Z]\w+) [^;]*;", re.M
)
# A class or multiclass that holds a pattern, up to the first operand of that pattern's source.
_PATTERN_CLASS = re.compile(
    r"^(?:multi)?class (?P<name>\w+)(?:(?!^[a-z}]|^$).)*?"
    r"(?:Pat\s*<\s*\(|\[\(set [\w.]+:\$\w+,\s*\()[^;$]*?(?P<operand>[\w.]+:\$\w+)",
    re.M | re.S,
)


@dataclass(frozen=True)
class Place:
    path: Path
    text: str
    offset: int

    def position(self, shift: int = 0) -> dict[str, int]:
        before = self.text[: self.offset + shift]
        return {"line": before.count("\n"), "character": len(before) - before.rfind("\n") - 1}


@dataclass(frozen=True)
class Places:
    pattern: Place
    """The start of the middle pattern, in the file that has the most."""
    operand: Place
    instruction: Place
    class_operand: Place | None
    """In the class with a pattern that is named most often."""
    class_operand_text: str


def choose_places(paths: list[Path]) -> Places:
    texts = {path: path.read_text(errors="replace") for path in paths}
    patterns = {path: list(_PATTERN.finditer(text)) for path, text in texts.items()}
    path = max(patterns, key=lambda path: len(patterns[path]))
    classes = [(path, found) for path, text in texts.items() for found in _PATTERN_CLASS.finditer(text)]
    if not patterns[path]:
        raise LookupError("it has no pattern that stands alone")
    pattern = patterns[path][len(patterns[path]) // 2]
    uses = Counter(name for text in texts.values() for name in re.findall(r"[:,]\s*(\w+)<", text))
    class_path, most_used = max(classes, key=lambda each: uses[each[1]["name"]], default=(None, None))
    return Places(
        *(Place(path, texts[path], pattern.start(group)) for group in (0, "name", "result")),
        most_used and Place(class_path, texts[class_path], most_used.start("operand")),
        most_used["operand"] if most_used else "",
    )
