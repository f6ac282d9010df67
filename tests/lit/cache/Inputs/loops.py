"""Prints a C program of seeded loop nests over arrays of every width: loops.py SEED.

With -DON_HEAP, the arrays are blocks."""
import random
import sys

TYPES = ["char", "short", "int", "double", "float", "long"]
LENGTH = 1 << 16
NESTS = 24


def element(pick: random.Random, arrays: list[int], step: int) -> str:
    stride = step if pick.random() < 0.85 else pick.choice([0, 1, 2, 3, -1, 16, 65])
    start = LENGTH // 2 + pick.choice([0, 0, 1, -1, 7, 1024, pick.randrange(2000)])
    index = f"{start} + {stride} * j + {pick.choice([0, 1, 100, 512])} * i"
    if pick.random() < 0.04:
        index = f"({index}) * 37 % {LENGTH}"
    return f"a{pick.choice(arrays)}[{index}]"


def statement(pick: random.Random, arrays: list[int], step: int) -> str:
    target, *sources = (element(pick, arrays, step) for _ in range(pick.randint(2, 5)))
    return pick.choices([f"{target} = {' - '.join(sources)} > 1;",
                         f"{target} += {sources[0]} < 1;",
                         f"if (j % 3) {target} = 1;",
                         f"memmove(&{target}, &{sources[0]}, {pick.choice(['24', 'j'])});"],
                        [10, 6, 1, 1])[0]


def nest(pick: random.Random, number: int) -> str:
    arrays = pick.sample(range(len(TYPES)), pick.choice([1, 1, 2, 3]))
    step = pick.choice([1, 1, 1, 1, 2, -1, 8])
    body = "\n".join(statement(pick, arrays, step) for _ in range(pick.randint(1, 2)))
    return (f"__attribute__((noinline)) void nest{number}(long n) {{\n"
            + "".join(f"{TYPES[each]} *const a{each} = array{each};\n" for each in arrays) +
            f"for (long i = 0; i < {pick.randint(1, 12)}; i++)\n"
            f"for (long j = {pick.choice(['0', '1', 'i'])}; j < n; j++) {{\n{body}\n}}\n}}")


def main() -> None:
    pick = random.Random(int(sys.argv[1]))
    print("#include <stdlib.h>\n#include <string.h>")
    for number, name in enumerate(TYPES):
        print(f"#ifdef ON_HEAP\n{name} *array{number};\n#else")
        print(f"_Alignas(4096) {name} array{number}[{LENGTH}];\n#endif")
    for number in range(NESTS):
        print(nest(pick, number))
    print("int main(void) {\n#ifdef ON_HEAP")
    for number, name in enumerate(TYPES):
        print(f"array{number} = calloc({LENGTH}, sizeof({name}));")
    print("#endif")
    for _ in range(4 * NESTS):
        print(f"nest{pick.randrange(NESTS)}({pick.choice([5, 40, 333, 400])});")
    print("}")


if __name__ == "__main__":
    main()
