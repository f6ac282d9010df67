#ifndef RUNTIME_LIBRARY_HEAP_H
#define RUNTIME_LIBRARY_HEAP_H

/* Finds out what the analyses want to know of blocks, and what the allocator can tell. */
void heap_start(void);

#endif
