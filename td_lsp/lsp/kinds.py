"""LSP's numbers for each kind of name. Workers cannot afford to import lsprotocol for them."""

from typing import Final

SYMBOL_KINDS: Final = {
    "class": 5,  # Class
    "multiclass": 11,  # Interface
    "def": 14,  # Constant
    "defm": 19,  # Object
    "field": 8,  # Field
    "variable": 13,  # Variable
    "defvar": 13,
    "defset": 18,  # Array
    "deftype": 26,  # TypeParameter
    "mnemonic": 25,  # Operator
}

COMPLETION_KINDS: Final = {
    "class": 7,  # Class
    "multiclass": 8,  # Interface
    "def": 21,  # Constant
    "field": 5,  # Field
    "template argument": 6,  # Variable
    "variable": 6,
    "dag name": 18,  # Reference
    "deftype": 25,  # TypeParameter
    "keyword": 14,  # Keyword
    "operator": 3,  # Function
    "file": 17,  # File
    "folder": 19,  # Folder
}
