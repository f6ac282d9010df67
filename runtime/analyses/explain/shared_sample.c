#include "runtime/analyses/explain/shared_sample.h"

#include "runtime/analyses/explain/state.h"
#include "simulator/line_sample.h"

enum {
  SHORTEST_PERIOD = 64, /* of the watched lines, so that their number follows the data's size */
  MOST_HOT_LINES = 1 << 15,
  MOST_RENEWED_LINES = 64, /* a larger block is seldom one thread's after another's */
};

enum kind { HOT, WATCHED };

struct keyed_line {
  uint64_t line;
  enum kind kind;
};

static struct lock lock;
static struct map keys;     /* from a line and its kind to its key, from 1 */
static struct vector keyed; /* the inverse */
static uint64_t hot_lines;
/* A bit for the hash of each entry of `keys`. Most lines have none, and need not take the lock. */
static _Atomic uint64_t filter[1 << 14];

static uint64_t filter_bit(uint64_t line, enum kind kind) {
  return hash_mix(0, 2 * line + kind) % (COUNT_OF(filter) * 64);
}

/* 0 if it has none. */
static uint64_t find_key(uint64_t line, enum kind kind) {
  uint64_t bit = filter_bit(line, kind);
  if (!(atomic_load_explicit(&filter[bit / 64], memory_order_relaxed) >> bit % 64 & 1))
    return 0;
  lock_acquire(&lock);
  const struct map_entry *entry = map_find(&keys, (struct map_key){line, kind});
  uint64_t key = entry ? entry->number : 0;
  lock_release(&lock);
  return key;
}

/* 0 if there is no room for it. */
static uint64_t make_key(uint64_t line, enum kind kind) {
  lock_acquire(&lock);
  struct map_key name = {line, kind};
  struct map_entry *entry =
      kind == HOT && hot_lines == MOST_HOT_LINES ? map_find(&keys, name) : map_insert(&keys, name);
  struct keyed_line *added =
      entry && !entry->number ? vector_extend(&keyed, sizeof *added, 1) : NULL;
  if (added) {
    *added = (struct keyed_line){line, kind};
    entry->number = keyed.count;
    hot_lines += kind == HOT;
    filter[filter_bit(line, kind) / 64] |= UINT64_C(1) << filter_bit(line, kind) % 64;
  }
  uint64_t key = entry ? entry->number : 0;
  lock_release(&lock);
  return key;
}

static uint64_t shared_period(void) { return max_u64(pace_period(), SHORTEST_PERIOD); }

static void renew(const struct event *allocation) {
  FOR_EACH_LINE_PIECE (piece, allocation->address,
                       min_u64(allocation->extent, MOST_RENEWED_LINES * settings.line_size)) {
    for (enum kind kind = HOT; kind <= WATCHED; kind++) {
      uint64_t key = find_key(piece.line, kind);
      if (key)
        shared_lines_renew(key, key + 1, renewed_units(allocation, piece.units));
    }
  }
}

static uint64_t hot_key(struct shared_sample *sample, uint64_t address, uint64_t line) {
  uint64_t *met = &sample->met[hash_mix(0, address) % COUNT_OF(sample->met)];
  bool is_hot = *met == address || pace_period() == 1;
  *met = address;
  return is_hot ? make_key(line, HOT) : find_key(line, HOT);
}

static bool note(struct explain_thread *state, const struct visit *visit, uint64_t key,
                 uint64_t weight) {
  struct observations *observations = key ? observations_of(state, &visit->event) : NULL;
  return !key || (observations &&
                  shared_lines_note(&state->shared.lines, visit->event.site->frame->thread,
                                    &(struct shared_access){&observations->source.site_object, key,
                                                            visit->units, weight, visit->hold}));
}

bool shared_sample_take(struct explain_thread *state, const struct visit *visit) {
  if (!event_is_access(&visit->event)) {
    if (renews_lines(&visit->event))
      renew(&visit->event);
    return true;
  }
  uint64_t address = visit->event.address, line = address >> explained_line_shift();
  if (visit->is_in_census &&
      !note(state, visit, hot_key(&state->shared, address, line), state->pace.access_weight))
    return false;
  return !sample_has(shared_period(), line) || note(state, visit, make_key(line, WATCHED), 1);
}

static uint64_t identify(uint64_t key, uint64_t *line) {
  const struct keyed_line *known = (const struct keyed_line *)keyed.items + key - 1;
  *line = known->line;
  if (known->kind == HOT)
    return 1;
  uint64_t hot = find_key(*line, HOT);
  return sample_has(shared_period(), *line) && !(hot && threads_have_met_on(hot)) ? shared_period()
                                                                                  : 0;
}

static const struct shared_lines *lines_of(const struct thread *thread) {
  return &explain_thread(thread)->shared.lines;
}

void shared_sample_collect(struct collector *collector) {
  collect_contention(collector, &(struct contention_source){lines_of, identify});
}
