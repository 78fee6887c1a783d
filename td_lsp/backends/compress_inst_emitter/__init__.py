"""`-gen-compress-inst-emitter`, which swaps instructions for shorter ones, and back."""
