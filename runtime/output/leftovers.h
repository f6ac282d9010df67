#ifndef RUNTIME_OUTPUT_LEFTOVERS_H
#define RUNTIME_OUTPUT_LEFTOVERS_H

/* Deletes what an earlier run wrote in an open folder, and nothing else: it may be the user's. */
void remove_leftovers(long folder);

#endif
