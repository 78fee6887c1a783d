"""The options of a run of llvm-tblgen."""


def is_on(options: dict[str, str], name: str) -> bool:
    """An option that is given no value is on."""
    return options.get(name, "false").lower() not in ("false", "0")
