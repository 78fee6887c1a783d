"""TableGen's meaning: types, classes, records and operators. Knows nothing of targets."""
