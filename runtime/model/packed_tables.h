/* Unpacks a function's tables from the form that contract.h describes. */
#ifndef RUNTIME_MODEL_PACKED_TABLES_H
#define RUNTIME_MODEL_PACKED_TABLES_H

#include "memprof/contract.h"
#include "support/memory.h"

/* Returns the header, which the tables follow; NULL without memory. */
const struct mprof_tables *unpack_tables(struct arena *arena, const uint8_t *packed);

#endif
