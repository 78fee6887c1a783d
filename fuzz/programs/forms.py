"""The ways to write a value of each type. In a form, `«type»` stands for any value of that type.

`«type x:int»` may also use a new variable `x`, which the form declares where it says `«x»`. `T` is the form's own
type, `U` any other, and `K` any class.
"""

from typing import Final

LITERALS: Final = {
    "int": ["1", "0", "2", "3", "7", "-1"],
    "bit": ["1", "0", "true", "false", "0b1"],
    "bits<4>": ["5", "0b1010", "{1, 0, 0b11}", "-2"],
    "string": ['"a"', '"b1"', '""', '"D0"', '"D1"', "[{c}]"],
    "dag": ["(op)", "(op 1:$p)", '(op $p, "s":$q)', "(op:$r op, 2)"],
    "list<int>": ["[1]", "[0, 2]", "[3, 1, 2]", "[]<int>"],
    "list<string>": ['["a"]', '["p", "q"]', "[]<string>"],
}

ANY_TYPE: Final = [
    *("!if(«bit», «T», «T»)", "!if(«int», «T», «T»)", "!cond(«bit»: «T», true: «T»)"),
    *("!cond(«bit»: «T», «int»: «T», 1: «T»)", "!head([«T», «T»])", "!cast<T>([«T», «T»][!and(«int», 1)])"),
    *("!cast<T>(«T»)", '!getdagarg<T>((op 0, «U», «T»:$p), "p")'),
    *("!switch(«int», 1: «T», «int»: «T», «T»)", '!switch(«string», "a": «T», «T»)'),
]

OPERATIONS: Final = {
    "int": [
        *("!add(«int», «int»)", "!add(«int», «bit», «bits<4>»)", "!sub(«int», «int»)", "!mul(«int», «int»)"),
        *("!and(«int», «int»)", "!or(«int», «int», «int»)", "!xor(«int», «int»)", "!not(«int»)", "!div(«int», 2)"),
        *("!shl(«int», 2)", "!sra(«int», 1)", "!srl(«int», 60)", "!size(«list<int>»)", "!size([«U»])"),
        *("!size(«string»)", "!size(«dag»)", "!find(«string», «string»)", "!cast<int>(«bits<4>»)", "«bits<4>»"),
        *("«bit»", "!foldl(!add(«int», 0), «list<int>», «x», «y», !add(«x», «int x:int y:int»))"),
    ],
    "bit": [
        *("!eq(«int», «int»)", "!ne(«string», «string»)", "!eq(«K», «K»)", "!lt(«int», «int»)", "!le(«int», «bit»)"),
        *("!gt(«string», «string»)", "!ge(«bits<4>», «int»)", "!not(«bit»)", "!and(«bit», «bit»)"),
        *("!or(«bit», «bit»)", "!empty(«list<int>»)", "!empty(«dag»)", "!empty(«string»)", "!isa<K>(«U»)"),
        *("!isa<int>(«U»)", "!exists<K>(«string»)", "!initialized(«U»)", '!match(«string», "^[a-c]{1,2}[0-9]?$")'),
        "!cast<bits<4>>(«bits<4>»){2}",
    ],
    "bits<4>": [
        *("!and(«int», 15)", "{«bit», 0b10, «bit»}", "!cast<bits<4>>(«bits<4>»){0-3}", "{«bit», ?, 0b01}"),
        "{!cast<bits<4>>(«bits<4>»){1...0}, 0, «bit»}",
    ],
    "string": [
        *("!strconcat(«string», «string»)", '!strconcat("", «string» # «int»)', '"s" # «string»', '"k" # «K»'),
        *("!cast<string>(«int»)", "!cast<string>(«K»)", "!tolower(«string»)", "!toupper(«string»)", "!repr(«U»)"),
        *('!interleave(«list<int>», "-")', "!interleave(«list<string>», «string»)", "!substr(«string», 0, 1)"),
        '!subst("a", «string», «string»)',
    ],
    "dag": [
        *("(op ?, «U»)", "(op «int»:$p, «dag»)", "(op:$r «U»:$q, «K»)", "!con(«dag», «dag»)", "!setdagop(«dag», op)"),
        *('!dag(op, [«U»], ["p"])', "!dag(op, «list<int>», ?)", "!dag(op, ?, «list<string>»)"),
        *('!setdagarg((op 1:$p), "p", «U»)', "!setdagname((op:$r «U»), 0, «string»)", "(!getdagop(«dag») «int»)"),
        *("!setdagopname(«dag», «string»)", "!foreach(«x», (op «K», (op op)), !subst(op, op, «x»))"),
        "!foreach(«x», (op:$r «K», (op:$s op)), !subst(«K», op, «x»))",
    ],
    "list<int>": ["!range(!and(«int», 3))", "!range(«list<string>»)", "!range(7, !and(«int», 7), -2)"],
    "list<string>": ["!foreach(«x», «list<int>», !cast<string>(«x»))"],
}

LISTS: Final = [
    *("[«E»]", "[«E», «E»]", "[«E», «E»]<E>", "!listconcat(«T», «T»)", "!listsplat(«E», 2)", "!tail([«E», «E»])"),
    *("!listremove(«T», «T»)", "!listflatten([«T», «T»])", "!filter(«x», «T», «bit x:E»)", "[«E»] # «T»"),
    *("!foreach(«x», «list<int>», «E x:int»)", "!foreach(«x», «T», «E x:E»)", "[«E», «E»][1...0]"),
    *("!sort(«x», «T», «int x:E»)", "!sort(«x», «T», «string x:E»)"),
]
"""`E` is the type of an element."""

RISKY: Final = {
    "int": [
        *("!div(«int», «int»)", "!shl(«int», «int»)", "!logtwo(«int»)", "!find(«string», «string», «int»)"),
        *("!head(«list<int>»)", "«list<int>»[«int»]", "!cond(«bit»: «int»)", "!getdagarg<int>(«dag», «int»)"),
    ],
    "bit": ["«int»", "!match(«string», «string»)"],
    "bits<4>": ["«int»", "{«bits<4>»}"],
    "string": [
        "!substr(«string», «int»)",
        "!getdagname(«dag», 0)",
        "!getdagopname(!setdagopname(«dag», «string»))",
        "!getdagopname(«dag»)",
        "NAME",
    ],
    "dag": ["(«K»:$r «U»)", "!dag(op, «list<int>», «list<string>»)", "!setdagarg(«dag», «int», «U»)"],
    "list<int>": ["!tail(«T»)", "!listsplat(«int», !sub(!and(«int», 3), 1))", "«T»[«list<int>»]"],
    "list<string>": ["!tail(«T»)"],
}
"""Forms that some operands make an error."""

FIRST_RELEASE: Final = {
    **dict.fromkeys(["!div", "!listremove", "!logtwo"], 16),
    **dict.fromkeys(["!getdagarg", "!getdagname", "!setdagarg", "!setdagname", "!tolower", "!toupper"], 17),
    **dict.fromkeys(["!range", "named argument"], 17),
    **dict.fromkeys(["!range(7", "!repr", "dump"], 18),
    "deftype": 19,
    **dict.fromkeys(["!initialized", "!listflatten"], 20),
    **dict.fromkeys(["!instances", "!match"], 21),
    **dict.fromkeys(["!getdagopname", "!setdagopname"], 22),
    **dict.fromkeys(["!sort", "!switch", "let append", "let b{0} in"], 23),
}
"""A form or a feature that holds one of these texts is left out before that release."""
