/* Finds the globals that the pass listed, in the symbol tables of their images. */
#ifndef RUNTIME_DATA_GLOBALS_H
#define RUNTIME_DATA_GLOBALS_H

#include "support/ranges.h"

/* Gives the bytes of each global of a module that is new since the last call its owner.
 * False without memory. */
bool globals_update(struct ranges *owners);

#endif
