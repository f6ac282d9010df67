/* What objects are called. Each function returns an object's number, or NO_OBJECT. */
#ifndef RUNTIME_DATA_NAMES_H
#define RUNTIME_DATA_NAMES_H

#include "runtime/model/context.h"

struct allocation {
  uint32_t object;
  const struct frame *keeper; /* the site's, or a caller's if that is a wrapper's */
};

/* The blocks of an allocation: by the variable that keeps them, in a caller if need be. */
struct allocation name_allocation(const struct frame_site *site);
/* The call that an allocation's site stands for. */
const struct mprof_call *call_of_site(const struct frame_site *site);
/* What an access reaches in raw storage: by its struct, or else by its pointer. */
uint32_t name_part(uint32_t pool, const struct frame_site *site);
uint32_t name_stack_variable(const struct frame_site *allocation);
/* Data whose origin was not seen, such as a thread-local variable: by the access's name for it. */
uint32_t name_by_access(const struct frame_site *site);
/* The name is copied. */
uint32_t name_as_asked(const char *name, uint64_t size);

#endif
