/* Follows each block of the heap from its allocation to its end: how long it lives, how many are
 * live at once, and which of its bytes are used. Mappings are no part of the heap.
 *
 * Time is the instructions of all threads together. Blocks pass between threads, so one lock covers
 * everything, for a batch at a time. */
#include "memprof/library.h"
#include "runtime/analyses/heap/blocks.h"
#include "runtime/analyses/heap/usage.h"
#include "runtime/data/guard.h"
#include "runtime/data/names.h"
#include "runtime/events/analysis.h"

#include <stdlib.h>

extern struct analysis heap_analysis;

static struct lock lock;
static uint64_t now; /* in ticks */
/* How often a thread has come back from being off, when it may have used any block. */
static uint32_t gaps;

struct heap_thread {
  uint64_t clock; /* its own, as far as `now` includes it */
};

struct heap_site {
  struct block *latest; /* that it accessed */
  /* Of an allocation. */
  struct account *context;
  bool is_known, is_mapping, only_clears;
};

static void advance(struct heap_thread *thread, uint64_t clock) {
  now += clock > thread->clock ? clock - thread->clock : 0;
  thread->clock = max_u64(thread->clock, clock);
}

/* What a block has come to so far. `sees_all` is false while accesses may be going unseen. */
static void add_life(struct heap_totals *totals, const struct block *block, bool sees_all) {
  if (!block->is_counted)
    return;
  struct heap_totals life = {.blocks = 1,
                             .allocated = block->size,
                             .largest = block->size,
                             .lifetimes = (now - block->born) / MPROF_TICKS_PER_INSTRUCTION};
  if (sees_all && block->gaps == gaps) {
    struct usage usage = usage_count(block->address, block->size);
    life.watched = block->size;
    life.unread = block->size - usage.read;
    life.unwritten = block->size - usage.written;
    life.unused = block->size - usage.either;
  }
  heap_totals_add(totals, &life);
}

static void end_block(struct block *block, const struct thread *thread) {
  add_life(&block->context->totals, block, thread->mode != MODE_OFF);
  account_lose(block->context, block->size);
  usage_clear(block->address, block->size);
  block_remove(block);
}

static bool use_block(struct block *block, uint64_t address, uint64_t size, bool is_store,
                      bool counted) {
  size = min_u64(size, block->address + block->size - address);
  struct heap_totals *totals = &block->context->totals;
  *(is_store ? &totals->written : &totals->read) += counted ? size : 0;
  return usage_mark(address, size, is_store);
}

static bool take_access(const struct event *access, bool counted) {
  struct heap_site *site = site_state(access->site, &heap_analysis);
  struct block *block = site->latest;
  if (!block || !block_holds(block, access->address))
    block = site->latest = block_at(access->address);
  return !block || site->only_clears ||
         use_block(block, access->address, access->size, access->kind == EVENT_STORE, counted);
}

static struct heap_site *allocation_site(const struct frame_site *allocation) {
  struct heap_site *site = site_state(allocation, &heap_analysis);
  if (!site->is_known) {
    uint32_t model = call_of_site(allocation)->model;
    site->is_known = true;
    site->is_mapping = library_traits(model) & LIBRARY_SYSTEM;
    /* The program has not used what calloc has only cleared. */
    site->only_clears = model == LIBRARY_ROW_calloc;
    site->context = site->is_mapping ? NULL : account_of(allocation);
  }
  return site;
}

/* A block that realloc leaves in place counts as copied too, so that no total depends on luck. */
static bool begin_block(const struct event *event, const struct thread *thread, bool counted) {
  const struct heap_site *site = allocation_site(event->site);
  if (!site->context)
    return site->is_mapping;
  struct block *old = event->kind == EVENT_RESIZE ? block_at(event->address) : NULL;
  uint64_t kept = old ? min_u64(old->size, event->extent) : 0;
  if (kept && !use_block(old, event->address, kept, false, counted))
    return false;
  /* Any other that lies here was freed by code that is not instrumented. */
  while ((old = block_within(event->address, event->extent)))
    end_block(old, thread);
  struct block *block = block_add((struct block){.address = event->address,
                                                 .size = event->extent,
                                                 .context = site->context,
                                                 .born = now,
                                                 .gaps = gaps,
                                                 .is_counted = counted});
  if (!block)
    return false;
  account_gain(site->context, event->extent);
  return use_block(block, event->address, kept, true, counted);
}

static bool take_lifetime(struct thread *thread, const struct event *event, bool counted) {
  if (event->kind == EVENT_ALLOCATE || event->kind == EVENT_RESIZE)
    return begin_block(event, thread, counted);
  struct block *block =
      event->kind == EVENT_FREE && !event->extent ? block_at(event->address) : NULL;
  if (block && block->address == event->address)
    end_block(block, thread);
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct heap_thread *state = thread_state(thread, &heap_analysis);
  bool has_memory = true, counted = batch->counted;
  uint64_t clock = 0;
  guard_acquire(&lock);
  FOR_EACH_FILL (fill, batch)
    usage_prefetch(fill->line);
  for (const struct event *event = batch->events, *end = event + batch->count;
       has_memory && event != end; event++) {
    if (event_is_access(event) || event->kind > EVENT_FREE) {
      clock = max_u64(clock, event->clock);
      has_memory = !event_is_access(event) || take_access(event, counted);
    } else {
      advance(state, clock);
      has_memory = take_lifetime(thread, event, counted);
    }
  }
  advance(state, clock);
  guard_release(&lock);
  return has_memory;
}

/* A stream must lie within one block, or outside all. */
static enum taking take_streams(const struct stream_batch *batch) {
  struct block *blocks[MPROF_MOST_STREAMS];
  for (size_t site = 0; site < batch->count; site++) {
    struct bounds bytes = stream_bounds(batch, site);
    struct block *block = blocks[site] = block_within(bytes.low, bytes.high - bytes.low);
    if (block && !(block_holds(block, bytes.low) && block_holds(block, bytes.high - 1)))
      return TAKING_DECLINED;
  }
  for (size_t site = 0; site < batch->count; site++) {
    const struct event *first = &batch->firsts[site];
    bool is_store = first->kind == EVENT_STORE;
    if (!blocks[site])
      continue;
    struct heap_totals *totals = &blocks[site]->context->totals;
    *(is_store ? &totals->written : &totals->read) += batch->counted * batch->trips * first->size;
    if (!usage_mark_stream(stream_bounds(batch, site).low,
                           (uint64_t)labs(batch->streams[site].stride), first->size, batch->trips,
                           is_store))
      return TAKING_FAILED;
  }
  return TAKING_DONE;
}

static enum taking consume_streams(struct thread *thread, const struct stream_batch *batch) {
  guard_acquire(&lock);
  enum taking taking = batch->count ? take_streams(batch) : TAKING_DECLINED;
  if (taking == TAKING_DONE)
    advance(thread_state(thread, &heap_analysis), stream_last_clock(batch));
  guard_release(&lock);
  return taking;
}

static bool start_thread(struct thread *thread) {
  *(struct heap_thread *)thread_state(thread, &heap_analysis) =
      (struct heap_thread){thread->shared.clock};
  return true;
}

static void resume(struct thread *thread) {
  guard_acquire(&lock);
  gaps++;
  guard_release(&lock);
  start_thread(thread);
}

static void reset(void) {
  for (struct block *block = block_next(NULL); block; block = block_next(block))
    block->is_counted = false;
  accounts_reset();
}

static void collect(struct collector *collector) {
  bool sees_all = true;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    sees_all &= thread->ended || thread->mode != MODE_OFF;
  for (const struct block *block = block_next(NULL); block; block = block_next(block))
    add_life(&block->context->unfinished, block, sees_all);
  accounts_collect(collector);
}

struct analysis heap_analysis = {
    /* An allocation has no clock of its own. With the tree, the latest one is never far behind. */
    .wants = WANTS_ACCESSES | WANTS_LIFETIMES | WANTS_TREE | WANTS_CALLS,
    .thread_size = sizeof(struct heap_thread),
    .site_size = sizeof(struct heap_site),
    .start_thread = start_thread,
    .consume = consume,
    .consume_streams = consume_streams,
    .resume = resume,
    .reset = reset,
    .collect = collect,
};
