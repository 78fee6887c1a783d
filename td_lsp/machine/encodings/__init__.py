"""How instructions are encoded: fixed bits, unset bits and runs of operands' bits."""
