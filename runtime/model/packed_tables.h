/* Unpacks a function's tables and a module's strings from the form that contract.h describes. */
#ifndef RUNTIME_MODEL_PACKED_TABLES_H
#define RUNTIME_MODEL_PACKED_TABLES_H

#include "memprof/contract.h"
#include "support/memory.h"

/* Both return NULL without memory. The tables follow the header. */
const struct mprof_tables *unpack_tables(struct arena *arena, const uint8_t *packed);
const char *unpack_strings(struct arena *arena, const struct mprof_module *module);

#endif
