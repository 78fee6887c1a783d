"""The pages of the manual."""

from tests.support.marked import REPOSITORY

PAGES = sorted(path for pattern in ("*.md", "docs/**/*.md", "editors/*/README.md") for path in REPOSITORY.glob(pattern))
