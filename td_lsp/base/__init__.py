"""Text, spans, diagnostics, release profiles and limits. Knows nothing of TableGen's grammar."""
