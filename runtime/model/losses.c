#include "runtime/model/losses.h"

#include <stdatomic.h>

/* More than there are calls of note_loss. */
static struct {
  const char *_Atomic sentence;
  _Atomic uint64_t count;
  atomic_bool noted;
} losses[128];

void note_loss(const char *sentence, uint64_t count) {
  for (size_t index = 0; index < COUNT_OF(losses); index++) {
    const char *found = losses[index].sentence;
    if (!found && atomic_compare_exchange_strong(&losses[index].sentence, &found, sentence))
      found = sentence;
    if (found == sentence) {
      losses[index].count += count;
      atomic_store_explicit(&losses[index].noted, true, memory_order_relaxed);
      return;
    }
  }
}

void losses_collect(struct profile *profile) {
  for (size_t index = 0; index < COUNT_OF(losses); index++)
    if (losses[index].noted)
      profile_add_note(profile, (struct note_row){profile_intern(profile, losses[index].sentence),
                                                  losses[index].count});
}

void losses_reset(void) {
  for (size_t index = 0; index < COUNT_OF(losses); index++) {
    losses[index].count = 0;
    losses[index].noted = false;
  }
}
