/* The input is a value of MEMPROF_CONTROL. An accepted plan must be safe to walk, and a refusal
 * must be one line that gives a column. */
#include "runtime/control/plan.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_chain(const struct plan *plan, size_t index) {
  const struct chain *chain = &plan->chains[index];
  assert(chain->first < chain->end && chain->end <= plan->alarm_count && chain->passes > 0);
  for (size_t i = chain->first; i < chain->end; i++)
    assert(plan->alarms[i].chain == index && plan->alarms[i].count > 0);
  for (size_t steps = 0; index != NO_CHAIN; index = plan->chains[index].awaited, steps++)
    assert(index < plan->chain_count && steps < plan->chain_count);
}

static void check_refusal(const char *message, size_t size) {
  assert(strcmp(strchrnul(message, '\n'), "\n") == 0);
  const char *column = strstr(message + strlen("memprof: MEMPROF_CONTROL=\"") + size, ": column ");
  assert(column);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *control = strndup((const char *)data, size);
  struct plan plan;
  struct text messages = {0};
  if (plan_read(&plan, control, &messages))
    for (size_t i = 0; i < plan.chain_count; i++)
      check_chain(&plan, i);
  else
    check_refusal(text_string(&messages), slice_size(slice_of(control)));
  plan_release(&plan);
  text_release(&messages);
  free(control);
  return 0;
}
