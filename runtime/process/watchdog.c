/* The watchdog is a bare thread, unknown to the C library, with every signal blocked. */
#include "runtime/process/watchdog.h"

#include "arch/x86_64/signal_frame.h"
#include "runtime/model/own_process.h"
#include "runtime/output/output.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* Long enough for the thread that ends the run to give up by itself first. */
enum { PATIENCE_SECONDS = 2 * ENDING_PATIENCE_SECONDS };

static atomic_int fatal_signal, pauses;
static _Alignas(16) char stack[16 << 10];

static int watch(void *unused) {
  (void)unused;
  for (int waited = 0; waited < PATIENCE_SECONDS; waited = pauses ? 0 : waited + 1)
    system_call(SYS_nanosleep, &(struct timespec){.tv_sec = 1}, NULL);
  int number = fatal_signal;
  if (!signal_is_fatal(number)) /* it was put off, and the program has set a handler since */
    return 0;
  if (system_call(SYS_poll, &(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1L, 0L) > 0)
    output_print("memprof: gave up waiting to write the results\n");
  system_call(SYS_rt_sigaction, number, &(struct kernel_action){0}, NULL, sizeof(uint64_t));
  system_call(SYS_tgkill, system_call(SYS_getpid), system_call(SYS_gettid), number);
  set_signal_mask(~signal_bit(number));
  return 0;
}

void watchdog_start(int number) {
  int none = 0;
  if (!process_is_ours() || !atomic_compare_exchange_strong(&fatal_signal, &none, number))
    return;
  int saved_errno = errno;
  uint64_t mask = block_signals();
  clone(watch, stack + sizeof stack,
        CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM, NULL);
  set_signal_mask(mask);
  errno = saved_errno;
}

void watchdog_pause(void) { pauses++; }
void watchdog_resume(void) { pauses--; }
bool watchdog_is_paused(void) { return pauses; }
void watchdog_forked(void) { fatal_signal = pauses = 0; }
