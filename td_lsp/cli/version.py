"""The version of the installed package."""


def version() -> str:
    from importlib import metadata  # Slow to import, and seldom needed.

    try:
        return metadata.version("td-lsp")
    except metadata.PackageNotFoundError:
        return "0+source"
