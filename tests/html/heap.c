/* Three blocks, of which one byte each is used. The line numbers are known to browser_test.py. */
#include <stdlib.h>

void work(void) {
  char *scratch = malloc(100);
  scratch[0] = 1;
  free(scratch);
}

int main(void) {
  work();
  for (int round = 0; round < 2; round++)
    work();
}
