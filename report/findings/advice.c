#include "report/findings/advice.h"

#include "report/figures.h"
#include "report/findings/phrases.h"
#include "report/findings/rules.h"

#include <inttypes.h>

enum { MOST_FIELDS = 4, USUAL_LINE = 64 };

static const struct cache_row *cache_at(const struct draft *draft, int depth) {
  return &draft->inquiry->levels[depth].cache;
}

static const char *level_at(const struct draft *draft, int depth) {
  return profile_string(draft->profile, cache_at(draft, depth)->level);
}

static void say_share(struct draft *draft, int depth) {
  uint64_t all = misses_in(draft->inquiry, &draft->inquiry->totals, depth);
  text_format(&draft->share, "%s of %s misses",
              figure_percent(draft->levels[depth].misses, all, 0).text, level_at(draft, depth));
}

static void say_walk_across(struct draft *draft) {
  say_share(draft, costliest_depth(draft->inquiry, draft->root));
  uint64_t stride = steady_stride(draft->root);
  if (stride)
    text_format(&draft->evidence, "the inner loop steps %s B and uses ", figure_count(stride).text);
  else
    text_add(&draft->evidence, "the inner loop uses ");
  say_bytes_used(&draft->evidence, draft, 0);
}

static void write_loop_order(struct draft *draft) {
  const struct refetch_row *refetch = &draft->root->across;
  say_walk_across(draft);
  text_add(&draft->advice, "swap ");
  say_loop_pair(&draft->advice, draft, refetch->carrier, refetch->loop);
  say_dependences(&draft->advice, draft, refetch->carrier, refetch->loop);
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Adds the objects whose lines evicted a fair part of the root's. */
static void add_evictors(struct draft *draft, int depth) {
  enum { FAIR_PART_DIVISOR = 8 };
  const struct suspect *root = draft->root;
  for (row_id id = 1; id <= profile_eviction_count(draft->profile); id++) {
    const struct eviction_row *row = profile_eviction(draft->profile, id);
    if (row->place == root->place && row->object == root->object &&
        row->level == cache_at(draft, depth)->level &&
        row->conflict > root->levels[depth].conflict / FAIR_PART_DIVISOR)
      draft_add_object(draft, row->by_object);
  }
}

static void write_set_conflict(struct draft *draft) {
  int depth = conflict_depth(draft->inquiry, draft->root);
  const struct cache_row *cache = cache_at(draft, depth);
  uint64_t sets = cache->size / cache->ways / cache->line, stride = steady_stride(draft->root);
  bool is_within_one = stride > cache->line;
  if (!is_within_one)
    add_evictors(draft, depth);
  say_share(draft, depth);
  if (is_within_one)
    text_format(&draft->evidence, "accesses %s B apart", figure_count(stride).text);
  else
    text_format(&draft->evidence, "%s a multiple of %s apart",
                draft->object_count > 1 ? "arrays" : "parts of it",
                figure_bytes(sets * cache->line).text);
  text_format(&draft->evidence,
              " crowd into %" PRIu64 "-way sets of %s: %s of their %s misses would hit if any line "
              "could go anywhere",
              cache->ways, level_at(draft, depth),
              figure_percent(draft->levels[depth].conflict, draft->levels[depth].misses, 0).text,
              figure_count(draft->levels[depth].misses).text);
  if (!is_within_one) {
    text_format(&draft->advice, "pad each %s by %s, so that they start in different sets",
                draft->object_count > 1 ? "array" : "row or block", figure_bytes(cache->line).text);
    return;
  }
  uint64_t lines = stride / cache->line + 1;
  while (common_divisor(lines, sets) > 1)
    lines++;
  text_format(&draft->advice, "pad each row or element by %s B, from %s B to %s B",
              figure_count(lines * cache->line - stride).text, figure_count(stride).text,
              figure_count(lines * cache->line).text);
}

/* The hot or the cold fields of the root's struct. */
static void say_fields(struct text *out, const struct draft *draft, bool hot) {
  const struct profile *profile = draft->profile;
  size_t count = 0;
  for (row_id id = 1; id <= profile_field_count(profile); id++) {
    if (!is_sibling_field(profile, id, draft->root->site_object.field) ||
        is_hot_field(draft->inquiry, draft->root, id) != hot)
      continue;
    if (count < MOST_FIELDS || hot)
      text_format(out, "%s%s", count ? ", " : "",
                  profile_string(profile, profile_field(profile, id)->name));
    count++;
  }
  if (count > MOST_FIELDS && !hot)
    text_format(out, " and %zu more", count - MOST_FIELDS);
  text_add(out, count ? "" : "the padding");
}

static void write_cold_fields(struct draft *draft) {
  int depth = costliest_depth(draft->inquiry, draft->root);
  const struct field_row *field = profile_field(draft->profile, draft->root->site_object.field);
  uint64_t hot = field->type_size ? hot_bytes(draft->inquiry, draft->root) : 0;
  say_share(draft, depth);
  if (hot && hot <= field->type_size / 2) {
    text_format(&draft->evidence, "it needs %s of each %s %s, and so uses ", figure_bytes(hot).text,
                figure_bytes(field->type_size).text, profile_string(draft->profile, field->type));
    text_add(&draft->advice, "split ");
    say_fields(&draft->advice, draft, true);
    text_add(&draft->advice, " off into a separate array, away from ");
    say_fields(&draft->advice, draft, false);
  } else {
    text_format(&draft->evidence, "its misses are %s B apart, and it uses ",
                figure_count(steady_stride(draft->root)).text);
    text_add(&draft->advice, "keep the bytes that it uses together, in a separate array");
  }
  say_bytes_used(&draft->evidence, draft, depth);
}

/* The busiest sharer of a line in any thread but one, or the busiest writer if `but` is NULL. */
static const struct sharer_row *busiest_sharer(const struct draft *draft,
                                               const struct sharer_row *but) {
  const struct sharer_row *busiest = profile_sharer(draft->profile, 0);
  for (row_id id = 1; id <= profile_sharer_count(draft->profile); id++) {
    const struct sharer_row *sharer = profile_sharer(draft->profile, id);
    if (sharer->shared == draft->root->shared &&
        (but ? sharer->thread != but->thread : sharer->is_store) &&
        sharer->accesses + sharer->is_store > busiest->accesses + busiest->is_store)
      busiest = sharer;
  }
  return busiest;
}

static void say_sharer(struct draft *draft, const struct sharer_row *sharer) {
  text_format(&draft->evidence, "thread %" PRIu64 " %s bytes %s %s times", sharer->thread,
              sharer->is_store ? "writes" : "reads", profile_string(draft->profile, sharer->bytes),
              figure_count(sharer->accesses).text);
  draft_add_object(draft, sharer->object);
}

static void write_false_sharing(struct draft *draft) {
  uint64_t lines = 0, transfers = 0;
  FOR_EACH_SUSPECT (suspect, draft->inquiry) {
    const struct shared_row *row = profile_shared(draft->profile, suspect->shared);
    lines += suspect->root == draft->root ? row->lines : 0;
    transfers += suspect->root == draft->root ? row->transfers : 0;
  }
  text_format(&draft->share, "up to %s transfers", figure_short_count(transfers).text);
  if (lines > 1)
    text_format(&draft->evidence, "in the worst of %s lines, ", figure_count(lines).text);
  else
    text_add(&draft->evidence, "in one line, ");
  const struct sharer_row *writer = busiest_sharer(draft, NULL);
  const struct sharer_row *other = busiest_sharer(draft, writer);
  say_sharer(draft, writer);
  text_add(&draft->evidence, " and ");
  say_sharer(draft, other);

  uint64_t line = draft->inquiry->depths ? cache_at(draft, 0)->line : USUAL_LINE;
  uint64_t spacing = profile_shared(draft->profile, draft->root->shared)->spacing;
  if (writer->object != other->object)
    text_format(&draft->advice, "give each a line of its own, with alignas(%" PRIu64 ")", line);
  else if (lines > 1 && transfers / lines <= line)
    text_add(&draft->advice, "give each thread a run of whole lines, not interleaved elements");
  else
    text_format(&draft->advice,
                "the threads' data lie %" PRIu64 " B apart: pad by %" PRIu64
                " B, with alignas(%" PRIu64 "), or work on a local copy",
                spacing, line - spacing, line);
}

static void write_pointer_chasing(struct draft *draft) {
  int depth = costliest_depth(draft->inquiry, draft->root);
  say_share(draft, depth);
  text_format(&draft->evidence,
              "each address comes from an earlier load, so %s %s misses wait one by one, and use ",
              figure_count(draft->levels[depth].misses).text, level_at(draft, depth));
  say_bytes_used(&draft->evidence, draft, depth);
  text_add(&draft->advice,
           "lay the nodes out in the order of the visits, or keep the data in a flat array");
}

static void write_transposition(struct draft *draft) {
  const struct refetch_row *refetch = &draft->root->across;
  const struct cache_row *first = cache_at(draft, 0);
  uint64_t element = max_u64(draft->levels[0].bytes_used / max_u64(draft->levels[0].misses, 1), 1);
  uint64_t side = 1;
  /* A tile of either array in half of the level. */
  while (2 * (2 * side) * (2 * side) <= first->size / 2 / element)
    side *= 2;
  say_walk_across(draft);
  text_add(&draft->evidence, "; swapping loops would do the same to its other data");
  text_add(&draft->advice, "tile ");
  say_loop_pair(&draft->advice, draft, refetch->carrier, refetch->loop);
  text_format(&draft->advice, " to %" PRIu64 " by %" PRIu64 " iterations", side, side);
  say_dependences(&draft->advice, draft, refetch->carrier, refetch->loop);
}

static void write_distant_reuse(struct draft *draft) {
  if (walks_across_lines(draft->root)) {
    write_transposition(draft);
    return;
  }
  const struct refetch_row *refetch = &draft->root->refetch;
  int depth = costliest_depth(draft->inquiry, draft->root);
  say_share(draft, depth);
  text_format(&draft->evidence, "%s, of %s, fetches each line %s more times",
              level_at(draft, depth), figure_bytes(cache_at(draft, depth)->size).text,
              figure_count(refetches_per_line(draft->inquiry, draft->root->object, depth)).text);
  if (refetch->misses)
    text_format(&draft->evidence, ": %s pass through %s between two uses",
                figure_bytes(refetch->bytes_between / refetch->misses).text, level_at(draft, 0));
  text_format(&draft->advice, "shrink the data to fit %s, or ", level_at(draft, depth));
  if (refetch->carrier) {
    text_add(&draft->advice, "tile, so that ");
    say_loop(&draft->advice, draft, refetch->carrier);
    text_add(&draft->advice, " works on");
  } else {
    text_add(&draft->advice, "have all the loops that sweep it work on");
  }
  text_format(&draft->advice, " about %s at a time",
              figure_bytes(cache_at(draft, 0)->size / 2).text);
  if (refetch->carrier)
    say_dependences(&draft->advice, draft, refetch->carrier, refetch->carrier);
}

static void write_tlb_reach(struct draft *draft) {
  const uint64_t *own = draft->costs.of;
  bool walks = own[COST_TLB2_MISSES] > own[COST_TLB1_MISSES] / 4;
  enum cost cost = walks ? COST_TLB2_MISSES : COST_TLB1_MISSES;
  text_format(&draft->share, "%s of TLB misses",
              figure_percent(own[cost], draft->inquiry->totals.of[cost], 0).text);
  uint64_t stride = steady_stride(draft->root);
  if (stride)
    text_format(&draft->evidence, "it steps %s B, over", figure_count(stride).text);
  else
    text_add(&draft->evidence, "it ranges over");
  text_format(&draft->evidence, " more pages than the %s holds: %s misses there",
              walks ? "TLB" : "first-level TLB", figure_count(own[cost]).text);
  int last = draft->inquiry->depths - 1;
  if (last >= 0)
    text_format(&draft->evidence, ", and %s in %s", figure_count(draft->levels[last].misses).text,
                level_at(draft, last));
  bool is_sparse = last >= 0 && draft->levels[last].misses < own[cost] / 2;
  text_format(&draft->advice, "%sput it on huge pages, with madvise(MADV_HUGEPAGE)",
              is_sparse || stride ? "pack the parts that it uses together, or " : "");
}

static const struct {
  const char *name, *title;
  void (*write)(struct draft *draft);
} kinds[FINDING_KINDS] = {
    [LOOP_ORDER] = {"loop-order", "Loops in the wrong order", write_loop_order},
    [SET_CONFLICT] = {"set-conflict", "Lines that compete for a few sets", write_set_conflict},
    [COLD_FIELDS] = {"cold-fields", "Unused fields fill the cache", write_cold_fields},
    [FALSE_SHARING] = {"false-sharing", "False sharing between threads", write_false_sharing},
    [POINTER_CHASING] = {"pointer-chasing", "Pointer chasing", write_pointer_chasing},
    [DISTANT_REUSE] = {"distant-reuse", "Data evicted before its reuse", write_distant_reuse},
    [TLB_REACH] = {"tlb-reach", "More pages than the TLB holds", write_tlb_reach},
};

static void add_up(struct draft *draft, const struct suspect *suspect) {
  draft_add_object(draft, suspect->object);
  costs_add(&draft->costs, &suspect->site_object.costs);
  for (int depth = 0; depth < draft->inquiry->depths; depth++) {
    struct level_evidence *sum = &draft->levels[depth];
    const struct level_evidence *more = &suspect->levels[depth];
    sum->misses += more->misses;
    sum->conflict += more->conflict;
    sum->bytes_used += more->bytes_used;
  }
}

static string_id take_text(struct profile *profile, struct text *text) {
  string_id id = profile_intern(profile, text_string(text));
  profile->truncated |= text->truncated;
  text_release(text);
  return id;
}

void add_finding(const struct inquiry *inquiry, const struct suspect *root) {
  struct profile *profile = inquiry->profile;
  struct draft draft = {.inquiry = inquiry, .profile = profile, .root = root};
  draft.place = own_place(profile, root->place, true);
  FOR_EACH_SUSPECT (suspect, inquiry)
    if (suspect->root == root && suspect->kind == root->kind)
      add_up(&draft, suspect);
  kinds[root->kind].write(&draft);
  struct text names = {0}, data = {0};
  say_object_names(&names, &draft);
  say_objects(&data, &draft);
  profile_add_finding(
      profile, (struct finding_row){.kind = profile_intern(profile, kinds[root->kind].name),
                                    .place = draft.place,
                                    .object = take_text(profile, &names),
                                    .title = profile_intern(profile, kinds[root->kind].title),
                                    .share = take_text(profile, &draft.share),
                                    .data = take_text(profile, &data),
                                    .evidence = take_text(profile, &draft.evidence),
                                    .advice = take_text(profile, &draft.advice),
                                    .cost = root->finding_cost});
}
