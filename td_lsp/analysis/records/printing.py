"""Prints records in the format of `llvm-tblgen --print-records`."""

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.code_string import Code
from td_lsp.analysis.values.printing import Printer
from td_lsp.analysis.values.value import Void


def show_record(record: Record) -> str:
    """Returns what follows `def `. Raises `Fault` if a field has no value."""
    printer = Printer(False, record.unit.evaluator.traits.prints_dollar_in_operator_name)
    classes = record.class_names()
    first = [f"{record.name} {{\t// {' '.join(classes)}\n" if classes else f"{record.name} {{\n"]
    rest = []
    for field in record.shape.fields().values():
        line = field.printed
        if line is None:
            value = record.raw(field)
            kind = "code" if isinstance(value, Code) else field.type.text
            initializer = "" if isinstance(value, Void) else f" = {printer.show(value)}"
            line = f"  {'field ' if field.is_open else ''}{kind} {field.name}{initializer};\n"
            if field.is_constant and "anonymous_" not in line:  # An edit may shift those numbers.
                field.printed = line
        if field.is_open:
            first.append(line)
        else:
            rest.append(line)
    return "".join(first) + "".join(rest) + "}\n"
