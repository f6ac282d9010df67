// Writes a heap block of the given number of megabytes, then reads it.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void fill(size_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    words[i] = i;
}

int main(int argc, char **argv) {
  size_t count = ((size_t)(argc > 1 ? atoi(argv[1]) : 1) << 20) / sizeof(size_t), total = 0;
  size_t *words = malloc(count * sizeof *words);
  if (!words)
    return 1;
  fill(words, count);
  for (size_t i = 0; i < count; i++)
    total += words[i];
  printf("%zu\n", total);
  return 0;
}
