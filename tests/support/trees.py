"""Small folder trees, laid out as users' are."""

import os

from td_lsp.workspace.discovery import installs

TARGET = 'include "llvm/Target/Target.td"\n{includes}def {name} : Target {{ }}\n'


def write_tree(top, files):
    for name, content in files.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def backdate(top):
    """Makes a tree look as if it had been there for long, so that its time stamps are trusted."""
    for path in (top, *top.rglob("*")):
        os.utime(path, (1_000_000_000, 1_000_000_000))


def target(name, *includes):
    return TARGET.format(name=name, includes="".join(f'include "{each}"\n' for each in includes))


def checkout(prefix="", version=22):
    return {
        f"{prefix}cmake/Modules/LLVMVersion.cmake": f"if(NOT X)\n  set(LLVM_VERSION_MAJOR {version})\nendif()\n",
        f"{prefix}llvm/include/llvm/Target/Target.td": 'class Target;\ninclude "llvm/Target/Schedule.td"\n',
        f"{prefix}llvm/include/llvm/Target/Schedule.td": "class Schedule : Target;\n",
    }


def install(prefix, version, config="llvm-config.h"):
    """An installed LLVM. With another `config`, `llvm-config.h` is a stub as on Fedora, RHEL and Arch."""
    stub = f'#if __WORDSIZE == 32\n#include "llvm-config-32.h"\n#else\n#include "{config}"\n#endif\n'
    return {
        f"{prefix}/include/llvm/Target/Target.td": "class Target;\n",
        f"{prefix}/include/llvm/Config/llvm-config.h": stub,
    } | {f"{prefix}/include/llvm/Config/{config}": f"#define LLVM_VERSION_MAJOR {version}\n"}


def hide_installed_llvm(monkeypatch, *usual_prefixes):
    monkeypatch.setattr(installs, "_USUAL_PREFIXES", tuple(map(str, usual_prefixes)))
    monkeypatch.setenv("PATH", "")
    for variable in installs._VARIABLES:
        monkeypatch.delenv(variable, raising=False)
