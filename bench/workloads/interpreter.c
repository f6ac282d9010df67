// The Duktape JavaScript engine (Debian: duktape-dev): large code, deep calls, longjmp, realloc.
#include "duktape.c"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var table = {}, rows = [], caught = 0;"
    "for (var i = 0; i < 20000; i++) { table['k' + (i * 7919) % 5003] = i; rows.push({id: (i * 31) "
    "% 1009}); }"
    "for (var i = 0; i < 200; i++) { try { null.x; } catch (e) { caught++; } }"
    "fib(24) + caught + JSON.parse(JSON.stringify(rows)).length + "
    "Object.keys(table).sort().length;";

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  double total = 0;
  for (int r = 0; r < 2 * rounds; r++) {
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, script);
    total += duk_get_number(context, -1);
    duk_destroy_heap(context);
  }
  printf("%.0f\n", total);
  return 0;
}
