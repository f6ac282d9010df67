/* Compares what the threads did to each line.
 *
 * A writer shares a line truly with a thread that uses the bytes which it writes, and falsely with
 * any other. The line can change hands once for each write, but no more often than the others use
 * it, and once in each hold of a lock that they all take. A place that writes each byte only once
 * is initialising it or handing it over, and so counts only against writers of other bytes. */
#include "runtime/data/objects.h"
#include "runtime/sharing/shared_lines.h"

#include <inttypes.h>
#include <stdlib.h>

/* An access that is this many times rarer than its thread's busiest does not decide the kind. */
enum { RARE = 16 };

enum kind { SHARED_FALSELY, SHARED_TRULY, KIND_COUNT };

/* One thread's part in one line. */
struct party {
  const struct thread *thread;
  const struct thread_line *leaf, *line; /* of its shadow: around the line, and the line's */
  const struct line_access *busiest_store;
  uint64_t accesses, stores, repeated_stores;
  uint64_t used, written; /* masks */
  uint64_t lock, holds;   /* that it has in all its commoner accesses, or 0; and how often */
};

/* The lines that are filed under one row of the profile. */
struct group {
  uint64_t worst_transfers, worst_key;
};

struct survey {
  struct collector *collector;
  const struct contention_source *source;
  unsigned line_shift, unit_shift;
  uint64_t key, line, weight; /* of the line in hand, and how many lines it stands for */
  struct party *parties;
  size_t count;
  struct vector groups; /* by row */
};

static const struct thread_line *line_of(const struct survey *survey, const struct thread *thread,
                                         uint64_t key) {
  return shadow_find(&survey->source->lines_of(thread)->lines, key, sizeof(struct thread_line));
}

static bool is_store(const struct line_access *access) {
  return access->accesses && stores_to_line(access->site_object);
}

static void summarize(struct party *party, const struct thread_line *line) {
  *party = (struct party){.thread = party->thread, .leaf = party->leaf, .line = line};
  uint64_t most = 0;
  for (const struct line_access *access = line->accesses; access; access = access->next) {
    party->lock = access->accesses > most ? access->hold.lock : party->lock;
    most = max_u64(most, access->accesses);
    if (is_store(access) &&
        (!party->busiest_store || access->accesses > party->busiest_store->accesses))
      party->busiest_store = access;
  }
  for (const struct line_access *access = line->accesses; access; access = access->next) {
    uint64_t accesses = access->accesses;
    party->accesses += accesses;
    if (accesses * RARE >= most) {
      party->used |= access->units;
      party->lock = access->hold.lock == party->lock ? party->lock : 0;
      party->holds = max_u64(party->holds, access->holds);
    }
    if (!is_store(access) || accesses * RARE < party->busiest_store->accesses)
      continue;
    party->written |= access->units;
    party->stores += accesses;
    party->repeated_stores += access->has_repeated ? accesses : 0;
  }
}

/* How often another thread can take the line from a writer. */
static uint64_t chances_of(const struct party *other, const struct party *writer) {
  if (!(writer->line->met & thread_bit(other->thread) ||
        other->line->met & thread_bit(writer->thread)))
    return 0;
  uint64_t chances =
      min_u64(other->accesses, (uint64_t)writer->line->concurrent + other->line->concurrent);
  return writer->lock && writer->lock == other->lock
             ? min_u64(chances, min_u64(writer->holds, other->holds))
             : chances;
}

/* It does not count if they do so only in other phases, as when a result is read. */
static bool use_same_bytes(const struct party *a, const struct party *b) {
  bool have_kept_apart = (a->line->has_met_apart || b->line->has_met_apart) &&
                         !a->line->has_clashed && !b->line->has_clashed;
  return (a->written & b->used || a->used & b->written) && !have_kept_apart;
}

struct contention {
  uint64_t transfers, spacing;
};

static struct contention contention_of(const struct survey *survey, const struct party *writer,
                                       enum kind kind) {
  uint64_t rivals = 0, spacing = UINT64_MAX;
  for (const struct party *other = survey->parties; other < survey->parties + survey->count;
       other++) {
    if (other == writer || !other->accesses || !chances_of(other, writer))
      continue;
    bool overlaps = use_same_bytes(writer, other);
    if (overlaps != (kind == SHARED_TRULY) || !(writer->repeated_stores || other->stores))
      continue;
    rivals += chances_of(other, writer);
    uint64_t its_own = other->written & ~writer->written;
    int apart =
        abs(__builtin_ctzll(writer->written) - __builtin_ctzll(its_own ? its_own : other->used));
    spacing = min_u64(spacing, overlaps ? 0 : (uint64_t)apart << survey->unit_shift);
  }
  uint64_t stores = kind == SHARED_TRULY ? writer->repeated_stores : writer->stores;
  return (struct contention){min_u64(stores, rivals), spacing};
}

static void file_line(struct survey *survey, enum kind kind, const struct site_object *site_object,
                      struct contention line) {
  struct profile *profile = collector_profile(survey->collector);
  row_id id = profile_add_shared(
      profile,
      (struct shared_row){.kind = profile_intern(profile, kind == SHARED_TRULY ? "true" : "false"),
                          .place = collect_site(survey->collector, site_object->site),
                          .object = collect_object(survey->collector, site_object->object),
                          .lines = survey->weight,
                          .transfers = line.transfers * survey->weight});
  if (id > survey->groups.count)
    profile->truncated |= !vector_extend(&survey->groups, sizeof(struct group), 1);
  if (!id || id > survey->groups.count)
    return;
  struct group *group = (struct group *)survey->groups.items + id - 1;
  if (line.transfers <= group->worst_transfers)
    return;
  *group = (struct group){line.transfers, survey->key};
  profile_shared(profile, id)->address = survey->line << survey->line_shift;
  profile_shared(profile, id)->spacing = line.spacing;
}

static void judge_line(struct survey *survey, enum kind kind) {
  const struct party *worst = NULL;
  struct contention most = {0};
  uint64_t transfers = 0;
  for (const struct party *writer = survey->parties; writer < survey->parties + survey->count;
       writer++) {
    if (!writer->stores)
      continue;
    struct contention its = contention_of(survey, writer, kind);
    transfers += its.transfers;
    if (its.transfers)
      charge_site(survey->collector, writer->busiest_store->site_object->site,
                  &(struct costs){.of[COST_TRANSFERS] = its.transfers * survey->weight});
    if (its.transfers > most.transfers) {
      most = its;
      worst = writer;
    }
  }
  if (worst)
    file_line(survey, kind, worst->busiest_store->site_object,
              (struct contention){transfers, most.spacing});
}

/* Lists the threads that have a leaf of lines. False if it has been surveyed for an earlier one. */
static bool find_parties(struct survey *survey, const struct thread *finder, uint64_t first_key) {
  survey->count = 0;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct thread_line *leaf = line_of(survey, thread, first_key);
    if (leaf && !survey->count && thread != finder)
      return false;
    if (leaf)
      survey->parties[survey->count++] = (struct party){.thread = thread, .leaf = leaf};
  }
  return true;
}

static void survey_leaf(struct survey *survey, uint64_t first_key) {
  for (uint64_t index = 0; index < SHADOW_LEAF_CELLS; index++) {
    survey->line = survey->key = first_key + index;
    if (!threads_have_met_on(survey->key))
      continue;
    survey->weight =
        survey->source->identify ? survey->source->identify(survey->key, &survey->line) : 1;
    for (size_t party = 0; party < survey->count; party++)
      summarize(&survey->parties[party], &survey->parties[party].leaf[index]);
    for (enum kind kind = 0; survey->weight && kind < KIND_COUNT; kind++)
      judge_line(survey, kind);
  }
}

static string_id list_bytes(struct profile *profile, uint64_t units, unsigned unit_shift) {
  struct text list = {0};
  while (units) {
    uint64_t beyond = units + (units & -units); /* the carry clears the lowest run */
    uint64_t first = (uint64_t)__builtin_ctzll(units) << unit_shift;
    uint64_t last = ((beyond ? (uint64_t)__builtin_ctzll(beyond) : 64) << unit_shift) - 1;
    text_format(&list, "%s%" PRIu64, text_size(&list) ? "," : "", first);
    if (last > first)
      text_format(&list, "-%" PRIu64, last);
    units &= beyond;
  }
  string_id id = profile_intern(profile, text_string(&list));
  text_release(&list);
  return id;
}

static void collect_sharers(const struct survey *survey, row_id shared, uint64_t key) {
  struct profile *profile = collector_profile(survey->collector);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct thread_line *line = line_of(survey, thread, key);
    for (const struct line_access *access = line ? line->accesses : NULL; access;
         access = access->next)
      if (access->accesses)
        profile_add_sharer(
            profile, (struct sharer_row){
                         .shared = shared,
                         .thread = thread->number,
                         .place = collect_site(survey->collector, access->site_object->site),
                         .object = collect_object(survey->collector, access->site_object->object),
                         .is_store = is_store(access),
                         .bytes = list_bytes(profile, access->units, survey->unit_shift),
                         .accesses = access->accesses});
  }
}

void collect_contention(struct collector *collector, const struct contention_source *source) {
  unsigned line_shift = (unsigned)__builtin_ctzll(settings.line_size);
  size_t threads = 0;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    threads++;
  struct survey survey = {.collector = collector,
                          .source = source,
                          .line_shift = line_shift,
                          .unit_shift = unit_shift_for(line_shift),
                          .parties = collector_allocate(collector, threads * sizeof(struct party))};
  for (const struct thread *thread = threads_first(); thread && survey.parties;
       thread = thread->next)
    for (uint64_t key = 0, count; shadow_next(&source->lines_of(thread)->lines, &key, UINT64_MAX,
                                              &count, sizeof(struct thread_line));
         key += count)
      if (find_parties(&survey, thread, key) && survey.count > 1)
        survey_leaf(&survey, key);
  for (size_t index = 0; index < survey.groups.count; index++)
    collect_sharers(&survey, index + 1, ((struct group *)survey.groups.items)[index].worst_key);
  vector_release(&survey.groups);
}
