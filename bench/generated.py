"""C programs of any size, each of a shape that is hard on the compiler or on the command."""
from collections.abc import Callable


def calls(size: int) -> str:
    body = "".join(f"  step({index});\n" for index in range(size))
    return f"void step(int);\nvoid run(void) {{\n{body}}}\n"


def cases(size: int) -> str:
    body = "".join(f"  case {index}: cells[{index % 97}] += step({index}); break;\n"
                   for index in range(size))
    return ("int step(int);\nint run(int *cells, int choice) {\n"
            f"  switch (choice) {{\n{body}  }}\n  return step(0);\n}}\n")


def statements(size: int) -> str:
    body = "".join(f"  to[{index * 7 % size}] = from[{index}] * {index + 3} + from[{index // 2}];\n"
                   for index in range(size))
    return f"void run(volatile int *to, volatile int *from) {{\n{body}}}\n"


SHAPES: dict[str, Callable[[int], str]] = {
    "calls in one block": calls, "cases of one switch": cases, "statements in a row": statements}


FUNCTIONS_IN_FILE = 1000


def function(index: int) -> str:
    cell = f"to[{index * 16} + i"
    return (f"void function_{index}(int count) {{\n  for (int i = 1; i < count; i++)\n"
            f"    {cell}] = {cell} - 1] + from[i * {index % 61}];\n}}\n")


def program(size: int) -> dict[str, str]:
    """The files of a program that runs each of its functions once. Each has a serial loop."""
    files = {f"part{first}.c": "extern long to[], from[];\n"
             + "".join(map(function, range(first, min(size, first + FUNCTIONS_IN_FILE))))
             for first in range(0, size, FUNCTIONS_IN_FILE)}
    names = [f"function_{index}" for index in range(size)]
    files["main.c"] = (
        f"long to[{size * 16}], from[1024];\n" + "".join(f"void {name}(int);\n" for name in names)
        + f"static void (*functions[])(int) = {{{', '.join(names)}}};\n"
        f"int main(void) {{\n  for (int i = 0; i < {size}; i++)\n    functions[i](16);\n}}\n")
    return files
