/* Which object each byte belongs to: the global, block or stack variable that last began its life
 * there. Freeing a block disowns its bytes; a stack variable keeps them until another takes its
 * place. All of this is for tasks. */
#ifndef RUNTIME_DATA_OWNERS_H
#define RUNTIME_DATA_OWNERS_H

#include "runtime/data/objects.h"
#include "runtime/events/event.h"

/* Comes before each batch, to learn the globals of new modules. False without memory. */
bool owners_update(void);

/* Takes an allocation or a free. False without memory. */
bool owners_follow(const struct event *event);

/* The object that a site reaches at an address. */
uint32_t object_of_access(struct frame_site *site, uint64_t address);

/* For our API: from now on these bytes are an object of this name, which is copied. */
void owners_name(uint64_t address, uint64_t size, const char *name);

/* Once the accesses have been collected: gives the objects their sizes and counts of blocks. */
void owners_collect(struct collector *collector);

#endif
