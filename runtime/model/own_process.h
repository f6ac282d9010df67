/* Tells the process that we profile from a child that fork's handlers did not see: one of vfork or
 * of inline assembly. Such a child may share our memory, so it must leave our state alone. */
#ifndef RUNTIME_MODEL_OWN_PROCESS_H
#define RUNTIME_MODEL_OWN_PROCESS_H

#include <stdbool.h>

/* Declares that the calling process is the one. */
void process_adopt(void);

/* False before that. */
bool process_is_ours(void);

#endif
