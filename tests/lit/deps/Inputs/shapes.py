"""Headings and statements for the generator of loop nests, each a trap for a verdict or a pragma.

In their text, @ stands for a number that makes names unique, and `x` for a value of the iteration.
"""
from dataclasses import dataclass

TRIPS = 48


@dataclass(frozen=True)
class Heading:
    """Runs `i` over 0 to n - 1, in either direction."""

    text: str
    takes_pragma: bool = False
    before: str = ""
    first: str = ""  # statements of the body
    last: str = ""
    needs_cxx: bool = False


HEADINGS = (
    Heading("for (int i = 0; i < n; i++)", True),
    Heading("for (int i = n - 1; i >= 0; --i)", True),
    Heading("for (i = 0; n > i; i = i + 1)", True, "int i;"),
    Heading("for (unsigned i = 0; /* ; */ i != (unsigned)n; i += 1)", True),
    Heading("for (int *p = in; p < in + n; p++)", True, first="int i = p - in;"),
    Heading("for (; i < n; i++)", before="int i = 0;"),
    Heading("for (int i = 0, m = n; i < m; i++)"),
    Heading("for (int k = n; k; k--)", first="int i = k - 1;"),
    Heading("for (size_t i = 0; (int)i < n; i++)"),
    Heading("for (int i = 0; i + 1 <= n; i++)"),
    Heading("for (int i = 0; i < n && n > 0; i++)"),
    Heading("for (int i = n; i-- > 0;)"),
    Heading("for (int i = 0, j = 0; i < n; i++, j++)", first="out[j] += 1;"),
    Heading("for (int k = 0; k < 2 * n; k++)", first="int i = k / 2;", last="k++;"),
    Heading("for (int i = 0; i < n;)", last="i++;"),
    Heading("for (int i = take_zero(); i < n; i++)"),
    Heading("if (n) for (int i = 0; i < n; i++)"),
    Heading("EACH(i, n)"),
    Heading("while (i < n)", before="int i = 0;", last="i++;"),
    Heading("for (int i : indices)", True, needs_cxx=True),
    Heading(
        "for (auto at = indices.begin(); at != indices.end(); ++at)",
        True,
        first="int i = *at;",
        needs_cxx=True,
    ),
    Heading("for (int i = 0; i < static_cast<int>(indices.size()); i++)", True, needs_cxx=True),
    Heading("for (int i{0}; i < n; i++)", needs_cxx=True),
    Heading("for (int i : Range{n})", needs_cxx=True),
    Heading("for (auto [i, j] : pairs)", needs_cxx=True),
)


@dataclass(frozen=True)
class Shape:
    """`outcome` is pragma if one must be offered, serial if the loop is never parallel, or any."""

    outcome: str
    statement: str
    result: str = "0"
    local: str = ""
    shared: str = ""
    needs_cxx: bool = False


SHAPES = (
    Shape("pragma", "list@[k@] = x; k@++;", "list@[7] + k@", "int k@ = 0;", "int list@[200];"),
    Shape("pragma", "t@ = x * 2; out[i] += t@;", "t@", "int t@ = 0;"),
    Shape("pragma", "t@ = 1; out[i] += t@; t@ = 2; out[i] += t@;", local="int t@;"),
    Shape("pragma", "t@ = n;", "t@", "int t@ = 0;"),
    Shape("pragma", "g@ = x; out[i] += g@;", "g@", shared="int g@;"),
    Shape("pragma", "g@ += x;", "g@", shared="static long g@;"),
    Shape("pragma", "add(&t@, x);", "t@", "long t@ = 5;"),
    Shape("pragma", "if ((unsigned)x > t@) t@ = x;", "t@", "unsigned t@ = 0;"),
    Shape("pragma", "bins@[x % 4] += i;", "bins@[1]", "int bins@[4] = {0};"),
    Shape("pragma", "two@[0] = x, two@[1] = i; out[i] += two@[x % 2];", "two@[0]", "int two@[2];"),
    Shape("pragma", "if (x < 0) abort();"),
    Shape("pragma", "ns@::g += x;", "ns@::g", shared="namespace ns@ { long g; }", needs_cxx=True),
    Shape(
        "any",
        "S@::g ^= x;",
        "S@::g",
        shared="struct S@ { static int g; }; int S@::g;",
        needs_cxx=True,
    ),
    Shape(
        "any",
        "two@[0] = x, two@[1] = i; out[i] += two@[x % 2];",
        "two@[0]",
        shared="extern int two@[2]; int two@[2];",
    ),
    Shape(
        "pragma",
        "word@[0] = 'a' + x % 26; out[i] += word@[0];",
        'printf("%s ", word@)',
        "char word@[2] = {0};",
    ),
    Shape("any", "*p@ += x;", "t@", "long t@ = 0, *p@ = &t@;"),
    Shape("any", "*p@ = x; out[i] += t@;", "t@", "int t@ = 0, *p@ = &t@;"),
    Shape("any", "p@[x % 4]++;", "p@[1]", "int *p@ = (int *)calloc(4, 4);"),
    Shape("any", "g@ += x; bump@();", "g@", shared="long g@; static void bump@(void) { g@++; }"),
    Shape("any", "if ((unsigned)x > t@) t@ = x;", "t@", "int t@ = 0;"),
    Shape("any", "if ((unsigned)x > g@) g@ = x;", "g@", shared="int g@;"),
    Shape("any", "t@ = x * 999 > t@ ? x * 999 : t@;", "t@", "short t@ = 0;"),
    Shape("any", "if (in + x % 9 > t@) t@ = in + x % 9;", "t@ - in", "int *t@ = in;"),
    Shape("any", "huge[x % 4 * 4096]++;", "huge[4096]"),
    Shape("any", "out[i] += own@;", local="own@ = n;", shared="static __thread int own@;"),
    Shape("any", "out[i] += read_own();", local="own = n;"),
    Shape("any", "static int s@; s@ = x; out[i] += s@;"),
    Shape("any", "t@.a += x; out[i] += t@.b;", "t@.a", "struct { int a, b; } t@ = {1, 2};"),
    Shape("any", "t@[0] += x; out[i] += t@[1];", "t@[0]", "int t@[2] = {1, 2};"),
    Shape("any", "out[i] += sqrt(x - 50) > 2;", "errno", "errno = 0;"),
    Shape("any", "r@ += x;", "t@", "long t@ = 0, &r@ = t@;", needs_cxx=True),
    Shape("any", "f@(x);", "t@", "long t@ = 0; auto f@ = [&](int v) { t@ += v; };", needs_cxx=True),
    Shape("any", "::g@ += x + g@;", "::g@", "int g@ = 2;", "long g@;", needs_cxx=True),
    Shape("any", "out[i] += a@;", local="auto [a@, b@] = pairs[3];", needs_cxx=True),
    Shape("serial", "t@++; out[i] += peek(&t@);", local="int t@ = 0;"),
    Shape("serial", "out[i] += g@++;", shared="static int g@;"),
    Shape("serial", "up@[i + 1] = up@[i] + 1;", "up@[9]", shared="int up@[200];"),
    Shape("serial", "strtol(digits[i == 9], 0, 10); out[i] += errno;", local="errno = 0;"),
    Shape("serial", "out[i] += log(x - 50) > 1; out[i] += errno;", local="errno = 0;"),
    Shape(
        "serial",
        'if (w@[i] == "ff") w@[i + 1][0] = \'f\';',
        "w@[9][0]",
        'std::vector<std::string> w@(200, "of"); w@[0] = "ff";',
        needs_cxx=True,
    ),
)

PRELUDE = f"""\
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define EACH(i, n) for (int i = 0; i < n; i++)
int in[{TRIPS}], out[{TRIPS}], zeros_taken;
long huge[1 << 21];
volatile int trips = {TRIPS};
const char *digits[] = {{"1", "99999999999999999999"}};
__thread int own;
__attribute__((noinline)) int read_own(void) {{ return own; }}
__attribute__((noinline)) int take_zero(void) {{ return zeros_taken++, 0; }}
__attribute__((noinline)) int peek(const int *at) {{ return *at; }}
static void add(long *to, int amount) {{ *to += amount; }}
#ifdef __cplusplus
#include <string>
#include <vector>
std::vector<int> indices({TRIPS});
std::vector<std::pair<int, int>> pairs({TRIPS});
struct Range {{
  int size;
  struct Iterator {{
    int at;
    int operator*() const {{ return at; }}
    void operator++() {{ at++; }}
    bool operator!=(Iterator other) const {{ return at != other.at; }}
  }};
  Iterator begin() const {{ return {{0}}; }}
  Iterator end() const {{ return {{size}}; }}
}};
#endif
__attribute__((noinline)) static void show(long result) {{
  unsigned hash = 0;
  for (int k = 0; k < {TRIPS}; k++) {{
    hash = hash * 31 + out[k], out[k] = 0, in[k] = k * 37 % 101;
#ifdef __cplusplus
    indices[k] = k, pairs[k] = {{k, k}};
#endif
  }}
  printf("%ld %u %d\\n", result, hash, zeros_taken);
}}"""


def write_function(number: int, heading: Heading, shape: Shape, rounds: int) -> list[str]:
    """A loop with its label for labels.py, inside one of so many rounds."""
    label = ""
    if shape.outcome == "serial":
        label = " // loop: never=parallel"
    elif shape.outcome == "pragma" and heading.takes_pragma:
        label = " // loop: pragma=omp"
    outer = f"for (int round = 0; round < {rounds} * n / {TRIPS}; round++) " if rounds > 1 else ""
    lines = [
        shape.shared,
        "__attribute__((noinline)) long shape@(int n) {",
        f"  {shape.local}",
        f"  {outer}{{",
        f"    {heading.before}",
        f"    {heading.text} {{{label}",
        f"      {heading.first}",
        "      int x = in[i];",
        f"      {shape.statement}",
        "      out[i] += x;",
        f"      {heading.last}",
        "    }",
        "  }",
        f"  return {shape.result};",
        "}",
    ]
    return [line.replace("@", str(number)) for line in lines if line.strip()]
