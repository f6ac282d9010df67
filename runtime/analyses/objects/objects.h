/* What memprof_name_object asks of the objects analysis. */
#ifndef RUNTIME_ANALYSES_OBJECTS_OBJECTS_H
#define RUNTIME_ANALYSES_OBJECTS_OBJECTS_H

#include <stdint.h>

/* For a task, after thread_flush, when the analysis is on: from now on these bytes are an object of
 * this name, which is copied. */
void objects_name(uint64_t address, uint64_t size, const char *name);

#endif
