#include "runtime/analyses/heap/accounts.h"

#include "runtime/data/names.h"
#include "runtime/data/objects.h"

static struct arena arena;
static struct map by_key;
static struct account *newest;
static uint64_t heap_live, heap_peak, heap_peak_number;

static struct account *find_account(struct map_key key, struct account blank) {
  struct map_entry *entry = map_insert(&by_key, key);
  if (!entry || entry->pointer)
    return entry ? entry->pointer : NULL;
  struct account *account = arena_allocate(&arena, sizeof *account);
  if (account) {
    *account = blank;
    account->next = newest;
    entry->pointer = newest = account;
  }
  return account;
}

/* Equal for the frames of different threads that the same calls lead to. Never 0. */
static uint64_t hash_path(const struct frame *frame) {
  uint64_t hash = 1;
  for (; frame->function; frame = frame->parent)
    hash = hash_mix(hash_mix(hash, frame->function->number), frame->call);
  return hash | 1;
}

struct account *account_of(const struct frame_site *site) {
  struct allocation named = name_allocation(site);
  struct account *whole =
      find_account((struct map_key){named.object, 0}, (struct account){.object = named.object});
  if (!named.object || !whole)
    return NULL;
  return find_account((struct map_key){named.object, hash_path(named.keeper)},
                      (struct account){.keeper = named.keeper, .site = whole});
}

static uint64_t at_peak(const struct account *account) {
  return account->peak_number == heap_peak_number ? account->at_peak : account->live;
}

/* An account notes its part in the heap's peak only when it next changes, so a new peak is free. */
static void change(struct account *context, uint64_t bytes, uint64_t blocks) {
  for (struct account *account = context; account; account = account->site) {
    account->at_peak = at_peak(account);
    account->peak_number = heap_peak_number;
    account->live += bytes;
    account->live_blocks += blocks;
    account->peak = max_u64(account->peak, account->live);
  }
  heap_live += bytes;
}

void account_gain(struct account *context, uint64_t size) {
  change(context, size, 1);
  if (heap_live >= heap_peak) {
    heap_peak = heap_live;
    heap_peak_number++;
  }
}

void account_lose(struct account *context, uint64_t size) { change(context, -size, UINT64_MAX); }

void heap_totals_add(struct heap_totals *sum, const struct heap_totals *more) {
  sum->blocks += more->blocks;
  sum->allocated += more->allocated;
  sum->largest = max_u64(sum->largest, more->largest);
  sum->lifetimes += more->lifetimes;
  sum->read += more->read;
  sum->written += more->written;
  sum->watched += more->watched;
  sum->unread += more->unread;
  sum->unwritten += more->unwritten;
  sum->unused += more->unused;
}

void accounts_reset(void) {
  for (struct account *account = newest; account; account = account->next) {
    account->totals = (struct heap_totals){0};
    account->peak = account->live;
  }
  heap_peak = heap_live;
  heap_peak_number++;
}

/* The two tables have these columns in common. */
#define COMMON_COLUMNS(account, totals)                                                            \
  .blocks = (totals).blocks, .allocated = (totals).allocated, .largest = (totals).largest,         \
  .peak = (account)->peak, .at_peak = at_peak(account), .at_end = (account)->live,                 \
  .blocks_at_end = (account)->live_blocks, .lifetimes = (totals).lifetimes, .read = (totals).read, \
  .written = (totals).written, .watched = (totals).watched, .never_read = (totals).unread,         \
  .never_written = (totals).unwritten, .never_used = (totals).unused

/* A site is older than its contexts, and so comes after them, with their totals in `unfinished`. */
static void collect_account(struct collector *collector, struct account *account) {
  struct profile *profile = collector_profile(collector);
  struct heap_totals totals = account->unfinished;
  account->unfinished = (struct heap_totals){0};
  heap_totals_add(&totals, &account->totals);
  if (!totals.blocks && !account->peak)
    return;
  row_id object = collect_object(collector, (account->site ? account->site : account)->object);
  if (!account->site) {
    profile_add_heap_site(
        profile, (struct heap_site_row){.object = object, COMMON_COLUMNS(account, totals)});
    return;
  }
  heap_totals_add(&account->site->unfinished, &totals);
  row_id node = collect_node(collector, frame_node((struct frame *)account->keeper, MPROF_NONE));
  profile_add_heap_context(
      profile,
      (struct heap_context_row){.object = object, .node = node, COMMON_COLUMNS(account, totals)});
}

void accounts_collect(struct collector *collector) {
  for (struct account *account = newest; account; account = account->next)
    collect_account(collector, account);
}
