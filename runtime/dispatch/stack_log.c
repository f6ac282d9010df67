#include "runtime/dispatch/stack_log.h"

#include "runtime/dispatch/visits.h"
#include "runtime/model/frames.h"
#include "support/sort.h"

static int by_age(const void *first, const void *second, void *entries) {
  const struct logged_variable *variables = entries;
  return compare_u64(variables[*(const uint16_t *)first].number,
                     variables[*(const uint16_t *)second].number);
}

void stack_log_replay(struct thread *thread) {
  struct stack_log *log = &thread->visits->stack_log;
  sort(log->used, log->count, sizeof *log->used, by_age, log->entries);
  for (uint32_t index = 0; index < log->count; index++) {
    struct logged_variable *variable = &log->entries[log->used[index]];
    struct frame_site *site =
        frame_site_of(frame_of_cells(variable->cells), site_word_index(variable->word));
    if (site)
      visits_add_lifetime(thread, (struct event){.kind = EVENT_STACK_ALLOCATE,
                                                 .site = site,
                                                 .address = variable->address,
                                                 .extent = site_word_size(variable->word)});
    variable->cells = NULL;
  }
  log->count = log->large_count = 0;
  log->large_site = NULL;
}
