/* Compares what the threads did to each line.
 *
 * A writer shares a line truly with a thread that uses the bytes which it writes, and falsely with
 * any other. The line can change hands once for each write, but no more often than the others use
 * it. A place that writes each byte only once is initialising it or handing it over, and so counts
 * only against writers of other bytes. */
#include "runtime/analyses/sharing/sharing.h"

#include "runtime/data/objects.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

#include <inttypes.h>
#include <stdlib.h>

/* A visit that is this many times rarer than its thread's busiest does not decide the kind. */
enum { RARE = 16 };

enum kind { SHARED_FALSELY, SHARED_TRULY, KIND_COUNT };

/* One thread's part in one line. */
struct party {
  const struct thread *thread;
  struct visit *const *leaf; /* of its shadow, around the line */
  const struct visit *visits, *busiest_store;
  uint64_t accesses, stores, repeated_stores;
  uint64_t used, written; /* masks */
};

/* The lines that are filed under one row of the profile. */
struct group {
  uint64_t worst_transfers, worst_line;
};

struct survey {
  struct collector *collector;
  unsigned line_shift, unit_shift;
  uint64_t line;
  struct party *parties;
  size_t count;
  struct vector groups; /* by row */
};

static const struct sharing_thread *state_of(const struct thread *thread) {
  return thread_state(thread, &sharing_analysis);
}

static bool is_store(const struct visit *visit) {
  return visit->site_object->site->info->kind == MPROF_SITE_STORE;
}

static void summarize(struct party *party, const struct visit *visits) {
  *party = (struct party){.thread = party->thread, .leaf = party->leaf, .visits = visits};
  uint64_t most = 0;
  for (const struct visit *visit = visits; visit; visit = visit->next) {
    most = max_u64(most, visit->accesses);
    if (is_store(visit) &&
        (!party->busiest_store || visit->accesses > party->busiest_store->accesses))
      party->busiest_store = visit;
  }
  for (const struct visit *visit = visits; visit; visit = visit->next) {
    uint64_t accesses = visit->accesses;
    party->accesses += accesses;
    party->used |= accesses * RARE >= most ? visit->units : 0;
    if (!is_store(visit) || accesses * RARE < party->busiest_store->accesses)
      continue;
    party->written |= visit->units;
    party->stores += accesses;
    party->repeated_stores += visit->has_repeated ? accesses : 0;
  }
}

static uint64_t first_address(const struct survey *survey, uint64_t units) {
  return (survey->line << survey->line_shift) +
         ((uint64_t)__builtin_ctzll(units) << survey->unit_shift);
}

static enum origin origin_of(const struct survey *survey, const struct party *party,
                             uint64_t units) {
  return (enum origin)ranges_get(&state_of(party->thread)->origins, first_address(survey, units));
}

/* Whether each thread had the memory for a block or a stack of its own. */
static bool took_turns(const struct survey *survey, const struct party *writer,
                       const struct party *other) {
  enum origin origin = origin_of(survey, writer, writer->written);
  return origin != ORIGIN_ELSEWHERE &&
         (origin_of(survey, other, writer->written) != ORIGIN_ELSEWHERE ||
          (origin == ORIGIN_OWN_STACK && origin_of(survey, other, other->used) == origin));
}

struct contention {
  uint64_t transfers, spacing;
};

static struct contention contention_of(const struct survey *survey, const struct party *writer,
                                       enum kind kind) {
  uint64_t rivals = 0, spacing = UINT64_MAX;
  for (const struct party *other = survey->parties; other < survey->parties + survey->count;
       other++) {
    if (other == writer || !other->visits || took_turns(survey, writer, other))
      continue;
    bool overlaps = writer->written & other->used || writer->used & other->written;
    if (overlaps != (kind == SHARED_TRULY) || !(writer->repeated_stores || other->stores))
      continue;
    rivals += other->accesses;
    int apart = abs(__builtin_ctzll(writer->written) - __builtin_ctzll(other->used));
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
                          .lines = 1,
                          .transfers = line.transfers});
  if (id > survey->groups.count)
    profile->truncated |= !vector_extend(&survey->groups, sizeof(struct group), 1);
  if (!id || id > survey->groups.count)
    return;
  struct group *group = (struct group *)survey->groups.items + id - 1;
  if (line.transfers <= group->worst_transfers)
    return;
  *group = (struct group){line.transfers, survey->line};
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
static bool find_parties(struct survey *survey, const struct thread *finder, uint64_t first_line) {
  survey->count = 0;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    struct visit **leaf = shadow_find(&state_of(thread)->lines, first_line, sizeof(struct visit *));
    if (leaf && !survey->count && thread != finder)
      return false;
    if (leaf)
      survey->parties[survey->count++] = (struct party){.thread = thread, .leaf = leaf};
  }
  return true;
}

static void survey_leaf(struct survey *survey, uint64_t first_line) {
  for (uint64_t index = 0; index < SHADOW_LEAF_CELLS; index++) {
    size_t present = 0;
    for (size_t party = 0; party < survey->count; party++)
      present += survey->parties[party].leaf[index] != NULL;
    if (present < 2)
      continue;
    survey->line = first_line + index;
    for (size_t party = 0; party < survey->count; party++)
      summarize(&survey->parties[party], survey->parties[party].leaf[index]);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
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

static void collect_sharers(const struct survey *survey, row_id shared, uint64_t line) {
  struct profile *profile = collector_profile(survey->collector);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    struct visit **first = shadow_find(&state_of(thread)->lines, line, sizeof(struct visit *));
    for (const struct visit *visit = first ? *first : NULL; visit; visit = visit->next)
      profile_add_sharer(
          profile, (struct sharer_row){
                       .shared = shared,
                       .thread = thread->number,
                       .place = collect_site(survey->collector, visit->site_object->site),
                       .object = collect_object(survey->collector, visit->site_object->object),
                       .is_store = is_store(visit),
                       .bytes = list_bytes(profile, visit->units, survey->unit_shift),
                       .accesses = visit->accesses});
  }
}

void collect_contention(struct collector *collector, unsigned line_shift) {
  size_t threads = 0;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    threads++;
  struct survey survey = {.collector = collector,
                          .line_shift = line_shift,
                          .unit_shift = unit_shift_for(line_shift),
                          .parties = collector_allocate(collector, threads * sizeof(struct party))};
  for (const struct thread *thread = threads_first(); thread && survey.parties;
       thread = thread->next)
    for (uint64_t line = 0, count;
         shadow_next(&state_of(thread)->lines, &line, UINT64_MAX, &count, sizeof(struct visit *));
         line += count)
      if (find_parties(&survey, thread, line) && survey.count > 1)
        survey_leaf(&survey, line);
  for (size_t index = 0; index < survey.groups.count; index++)
    collect_sharers(&survey, index + 1, ((struct group *)survey.groups.items)[index].worst_line);
  vector_release(&survey.groups);
}
