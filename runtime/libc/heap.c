/* Allocations: their counts, and the lifetimes of blocks. */
#include "runtime/libc/heap.h"

#include "runtime/analyses/allocs/allocs.h"
#include "runtime/libc/models.h"
#include "runtime/model/frames.h"
#include "runtime/tally/callers.h"
#include "settings/host.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A static program with a malloc of its own cannot link the C library's. */
#pragma weak malloc_usable_size
#pragma weak realloc
/* Only the shared runtime has interposers. */
#pragma weak realloc_behind_ours

#define UNKNOWN_SIZE UINT64_MAX

/* What the models of realloc and calloc keep from before the call. */
enum { OLD_SIZE, WAS_MAPPED, OLD_BREAK };

static bool can_ask_size, is_glibc;

void heap_start(void) {
  /* A program that replaces realloc need not replace malloc_usable_size. */
  Dl_info allocator = {0}, measurer = {0};
  dladdr(realloc_behind_ours ? realloc_behind_ours() : (void *)realloc, &allocator);
  dladdr((void *)malloc_usable_size, &measurer);
  can_ask_size = malloc_usable_size && allocator.dli_fbase == measurer.dli_fbase;
  Dl_info library = {0};
  dladdr((void *)gnu_get_libc_version, &library);
  is_glibc = can_ask_size && allocator.dli_fbase == library.dli_fbase;
}

/* Whether a block is a mapping of its own, which glibc notes in the word before it. */
static bool is_mapped(uint64_t block) {
  enum { IS_MMAPPED = 2 };
  return is_glibc && block && ((const size_t *)block)[-1] & IS_MMAPPED;
}

static void record(const struct call *call, enum event_kind kind, uint64_t address, uint64_t size) {
  bool counts = kind != EVENT_FREE && settings_want(&settings, ANALYSIS_ALLOCS) &&
                call->thread->mode == MODE_ON;
  bool wants_blocks = analyses_want(WANTS_LIFETIMES);
  if (!address || !(counts || wants_blocks) ||
      frame_serves(call->frame, LIBRARY_ALLOCATES | LIBRARY_FREES))
    return;
  struct frame_site *site = frame_site_of(call->frame, call->site + STORE_SITE);
  if (!site) {
    note_loss("allocations were not seen, for lack of memory", 1);
    return;
  }
  if (counts)
    tally_add(site_state(site, &allocs_analysis), size);
  if (wants_blocks)
    thread_lifetime(call->thread, site, kind, address, size);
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
    record(call, EVENT_RESIZE, R, size);
    return;
  }
  READS(A0, kept);
  call_free(call, A0, freed);
  call_allocate(call, R, size);
  WRITES(R, kept);
}

void model_realloc(const struct call *call, uint64_t count, uint64_t size) {
  if (!call->has_returned) {
    call->kept[OLD_SIZE] = A0 && can_ask_size ? malloc_usable_size((void *)A0) : UNKNOWN_SIZE;
    call->kept[WAS_MAPPED] = is_mapped(A0);
    return;
  }
  if (!R) {
    if (!count || !size)
      FREES(A0);
    return;
  }
  uint64_t old_size = call->kept[OLD_SIZE];
  if (A0 && A0 != R && old_size == UNKNOWN_SIZE && call->sees_accesses)
    note_loss("copies by realloc were not seen, as the allocator has no malloc_usable_size", 1);
  bool is_copied = old_size != UNKNOWN_SIZE && !(call->kept[WAS_MAPPED] && is_mapped(R));
  resize(call, 0, is_copied ? min_u64(old_size, count * size) : 0, count * size);
}

void model_sized_realloc(const struct call *call, uint64_t old_size, uint64_t size) {
  if (R)
    resize(call, 0, min_u64(old_size, size), size);
}

/* Pages that come fresh from the kernel are zero already. */
static uint64_t bytes_cleared(uint64_t block, uint64_t size, uint64_t old_break) {
  /* Beyond this a block is a mapping of its own in any allocator. */
  enum { LARGEST_CLEARED = 32 << 20 };
  if (!is_glibc)
    return size <= LARGEST_CLEARED ? size : 0;
  if (is_mapped(block))
    return 0;
  bool is_beyond_break = block + size > old_break && block < (uint64_t)sbrk(0);
  return is_beyond_break ? old_break - min_u64(block, old_break) : size;
}

void model_calloc(const struct call *call) {
  if (!call->has_returned) {
    call->kept[OLD_BREAK] = (uint64_t)sbrk(0);
    return;
  }
  ALLOCATES(R, A0 * A1);
  WRITES(R, bytes_cleared(R, A0 * A1, call->kept[OLD_BREAK]));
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

/* A program that lowers its own limit must still find room under it. */
void model_limit(const struct call *call, uint64_t resource, uint64_t limit) {
  if (FAILED || !limit)
    return;
  READS(limit, sizeof(struct rlimit));
  if (resource == RLIMIT_AS || resource == RLIMIT_DATA)
    memory_set_limit(min_u64(settings.memory_limit, host_resource_limit() / 2));
}
