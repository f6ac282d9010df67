#include "runtime/core/analysis.h"
#include "runtime/core/data.h"

struct analysis objects_analysis;

void objects_name(struct thread *thread, uint64_t address, uint64_t size, const char *name) {
  (void)thread, (void)address, (void)size, (void)name;
}
