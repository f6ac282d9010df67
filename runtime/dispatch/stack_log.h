/* Calls allocate small stack variables far too often to tell explain of each. So only the latest at
 * each address is kept, and explain learns of those before each census. */
#ifndef RUNTIME_DISPATCH_STACK_LOG_H
#define RUNTIME_DISPATCH_STACK_LOG_H

#include "runtime/model/thread.h"
#include "support/compiler.h"

enum { STACK_LOG_ENTRIES = 2048 };

/* A large variable may well miss, and so is queued at once as well: a huge one always, and of the
 * others the first few after each census. */
enum { LARGE_VARIABLE = 1 << 10, HUGE_VARIABLE = 16 << 10, MOST_LARGE_VARIABLES = 16 };

/* Only its thread uses it. Zero-initialise it. */
struct stack_log {
  uint64_t allocations;
  uint32_t count, large_count;
  uint64_t large_address; /* this and the next are of the latest large variable that was queued */
  const struct frame_site *large_site;
  uint16_t used[STACK_LOG_ENTRIES]; /* indices of the entries that have cells */
  struct logged_variable {
    void *cells; /* this and the next two are as its probe gave them */
    uint64_t word, address, number;
  } entries[STACK_LOG_ENTRIES]; /* by address */
};

/* Hook-safe. False if the variable's place is taken by one at another address. */
ALWAYS_INLINE bool stack_log_add(struct stack_log *log, void *cells, uint64_t word,
                                 uint64_t address) {
  uint64_t index = address / sizeof(int) % STACK_LOG_ENTRIES;
  struct logged_variable *entry = &log->entries[index];
  if (unlikely(!entry->cells))
    log->used[log->count++] = (uint16_t)index;
  else if (unlikely(entry->address != address))
    return false;
  *entry = (struct logged_variable){cells, word, address, log->allocations++};
  return true;
}

/* Hook-safe. Whether a variable that has been logged can wait for the next census. */
ALWAYS_INLINE bool stack_log_suffices(const struct stack_log *log, const struct frame_site *site,
                                      uint64_t address, uint64_t size) {
  return size < (log->large_count < MOST_LARGE_VARIABLES ? LARGE_VARIABLE : HUGE_VARIABLE) ||
         (log->large_site == site && log->large_address == address && site->info->size);
}

/* For a task of the thread: queues the variables, oldest first, and empties the log. */
void stack_log_replay(struct thread *thread);

#endif
