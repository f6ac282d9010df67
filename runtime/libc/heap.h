#ifndef RUNTIME_LIBC_HEAP_H
#define RUNTIME_LIBC_HEAP_H

/* Finds out whether the allocator can tell the size of a block. */
void heap_start(void);

/* The realloc that does the program's work, given that we may stand in front of it. */
__attribute__((visibility("hidden"))) void *realloc_behind_ours(void);

#endif
