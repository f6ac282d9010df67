/* A folder in use holds a file that names its process, which is how a program that was started by
 * exec tells its relatives' results from an earlier run's. The environment would be a simpler
 * channel, but it is the program's. */
#ifndef RUNTIME_OUTPUT_OWNER_H
#define RUNTIME_OUTPUT_OWNER_H

enum owner {
  OWNER_NONE, /* or one that has ended */
  OWNER_THIS_PROCESS,
  OWNER_OTHER,
};

enum owner owner_of(const char *folder);
/* 0, or an error number. */
int owner_set(const char *folder);
void owner_clear(const char *folder);

#endif
