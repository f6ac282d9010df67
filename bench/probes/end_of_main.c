// Linked with --wrap=main, prints the time at which main returned: the rest is writing the profile.
#include <stdio.h>
#include <time.h>

int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv) {
  int status = __real_main(argc, argv);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%ld.%09ld\n", now.tv_sec, now.tv_nsec);
  return status;
}
