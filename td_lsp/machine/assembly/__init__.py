"""How instructions are written: assembly strings, dialects, aliases, and what pseudos stand for."""
