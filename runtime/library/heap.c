/* Allocations: their counts, and the lifetimes of blocks. */
#include "runtime/library/heap.h"

#include "runtime/library/callers.h"
#include "runtime/library/models.h"
#include "runtime/library/tally.h"
#include "runtime/process/process.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

/* A static program with a malloc of its own cannot link the C library's. */
#pragma weak malloc_usable_size
#pragma weak realloc

#define UNKNOWN_SIZE UINT64_MAX

static bool can_ask_size, wants_blocks;

void heap_start(void) {
  /* A program that replaces realloc need not replace malloc_usable_size. */
  Dl_info allocator = {0}, measurer = {0};
  dladdr((void *)realloc, &allocator);
  dladdr((void *)malloc_usable_size, &measurer);
  can_ask_size = malloc_usable_size && allocator.dli_fbase == measurer.dli_fbase;

#define ANALYSIS(identifier, name, in_all, needs, answers)                                         \
  wants_blocks |=                                                                                  \
      settings_want(&settings, ANALYSIS_##identifier) && name##_analysis.wants & WANTS_LIFETIMES;
#include "runtime/settings/analyses.def"
#undef ANALYSIS
}

static void record(const struct call *call, enum event_kind kind, uint64_t address, uint64_t size) {
  bool counts = kind != EVENT_FREE && settings_want(&settings, ANALYSIS_ALLOCS) &&
                call->thread->mode == MODE_ON;
  if (!address || !(counts || wants_blocks) ||
      frame_serves(call->frame, LIBRARY_ALLOCATES | LIBRARY_FREES))
    return;
  struct use *use = frame_use(call->frame, call->site + STORE_SITE);
  if (!use) {
    note_loss("Memory ran out, so some allocations were not seen.", 1);
    return;
  }
  if (counts)
    tally_add(use_state(use, &allocs_analysis), size);
  if (wants_blocks)
    thread_lifetime(call->thread, use, (int)kind, address, size);
}

void call_allocate(const struct call *call, uint64_t address, uint64_t size) {
  record(call, EVENT_ALLOCATE, address, size);
}

void call_free(const struct call *call, uint64_t address, uint64_t size) {
  record(call, EVENT_FREE, address, size);
}

/* A block that stays put keeps its contents at no cost; one that moves is copied. */
static void resize(const struct call *call, uint64_t freed, uint64_t kept, uint64_t size) {
  if (R == A0) {
    record(call, EVENT_ALLOCATE, R, size);
    return;
  }
  READS(A0, kept);
  call_free(call, A0, freed);
  call_allocate(call, R, size);
  WRITES(R, kept);
}

void before_realloc(const struct call *call) {
  struct thread_process *process = call->thread->process;
  if (process && A0)
    process->resized_from = can_ask_size ? malloc_usable_size((void *)A0) : UNKNOWN_SIZE;
}

void model_realloc(const struct call *call, uint64_t count, uint64_t size) {
  if (!R) {
    if (!count || !size)
      FREES(A0);
    return;
  }
  const struct thread_process *process = call->thread->process;
  uint64_t old_size = process ? process->resized_from : UNKNOWN_SIZE;
  if (A0 && A0 != R && old_size == UNKNOWN_SIZE && call->sees_accesses)
    note_loss("realloc's copying was not seen: this allocator has no malloc_usable_size.", 1);
  uint64_t kept = !A0 || old_size == UNKNOWN_SIZE ? 0 : min_u64(old_size, count * size);
  resize(call, 0, kept, count * size);
}

void model_posix_memalign(const struct call *call) {
  if ((int)R != 0)
    return;
  ALLOCATES(*(const uint64_t *)A0, A2);
  WRITES(A0, sizeof(void *));
}

void model_duplicate(const struct call *call, uint64_t most) {
  if (!R)
    return;
  uint64_t size = string_size(R);
  READS(A0, min_u64(size, most));
  ALLOCATES(R, size);
  WRITES(R, size);
}

/* The kernel moves pages without touching them. */
void model_mremap(const struct call *call) {
  if (!FAILED)
    resize(call, A1, 0, A2);
}

void model_munmap(const struct call *call) {
  if (!FAILED)
    call_free(call, A0, A1);
}
