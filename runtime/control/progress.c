#include "runtime/control/progress.h"

#include "report/figures.h"
#include "runtime/control/clock.h"
#include "runtime/control/plan.h"
#include "runtime/events/analysis.h"
#include "runtime/output/output.h"
#include "runtime/threads/mode.h"

#include <inttypes.h>
#include <stdio.h>

#define ERASE_LINE "\r\033[K"

enum { INSTRUCTIONS_BETWEEN_LOOKS = 1 << 23 };

static _Atomic uint64_t ended_instructions;
static uint64_t earlier_instructions; /* the parent's, before a fork */
static uint64_t start_time;
static _Atomic uint64_t seconds_shown;
static atomic_bool on_screen;

void progress_start(void) {
  ended_instructions = 0;
  earlier_instructions = thread_current() ? thread_instructions(thread_current()) : 0;
  start_time = nanoseconds_now();
  seconds_shown = 0;
  on_screen = false;
}

void progress_end_thread(struct thread *thread) {
  ended_instructions += thread_instructions(thread);
}

uint64_t progress_instructions(void) {
  uint64_t sum = ended_instructions;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (!thread->ended)
      sum += thread_instructions(thread);
  return sum - min_u64(sum, earlier_instructions);
}

uint64_t progress_deadline(const struct thread *thread) {
  return settings.progress ? align_up(thread_instructions(thread) + 1, INSTRUCTIONS_BETWEEN_LOOKS)
                           : UINT64_MAX;
}

void progress_show(const struct thread *thread) {
  static const char *const modes[] = {"off", "warm", "on"};
  if (!settings.progress)
    return;
  uint64_t seconds = (nanoseconds_now() - start_time) / SECOND;
  if (atomic_exchange(&seconds_shown, seconds) >= seconds || !output_is_terminal())
    return;
  char line[160];
  (void)snprintf(line, sizeof line,
                 ERASE_LINE "memprof: %" PRIu64 " s, %s instructions, %s of memory, %s", seconds,
                 figure_short_count(progress_instructions()).text,
                 figure_bytes(memory_in_use()).text, modes[thread->mode]);
  output_print(line);
  on_screen = true;
}

void progress_erase(void) {
  if (atomic_exchange(&on_screen, false))
    output_print(ERASE_LINE);
}
