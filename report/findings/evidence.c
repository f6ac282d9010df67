#include "report/findings/evidence.h"

#include "report/figures.h"
#include "report/findings/advice.h"
#include "report/findings/phrases.h"
#include "report/findings/rules.h"
#include "report/findings/structs.h"

#include <inttypes.h>

static void say_share(struct draft *draft, int depth) {
  uint64_t all = misses_in(draft->inquiry, &draft->inquiry->totals, depth);
  text_format(&draft->share, "%s of %s misses",
              figure_percent(draft->levels[depth].misses, all, 0).text, level_at(draft, depth));
}

static void say_tlb_share(struct draft *draft, enum cost cost) {
  text_format(
      &draft->share, "%s of TLB misses",
      sampled(draft, figure_percent(draft->costs.of[cost], draft->inquiry->totals.of[cost], 0))
          .text);
}

static void explain_loop_order(struct draft *draft) {
  const struct suspect *root = draft->root;
  bool is_about_pages = best_stage(draft, STAGES) >= DATA_LEVELS;
  if (is_about_pages)
    say_tlb_share(draft, COST_TLB1_MISSES);
  else
    say_share(draft, costliest_depth(draft->inquiry, root));
  text_add(&draft->evidence, "the inner loop ");
  if (root_stride(draft))
    text_format(&draft->evidence, "steps %s B and ", figure_count(root_stride(draft)).text);
  text_add(&draft->evidence, "uses ");
  if (root->source_stride >= line_size(draft))
    text_format(&draft->evidence, "%" PRIu64 " B of each %s line", root->source_bytes,
                figure_bytes(line_size(draft)).text);
  else
    say_bytes_used(&draft->evidence, draft, 0);
  if (is_about_pages)
    text_add(&draft->evidence, ", on more pages than the TLB holds");
}

static void explain_set_conflict(struct draft *draft) {
  int depth = conflict_depth(draft->inquiry, draft->root);
  depth = depth < 0 ? 0 : depth;
  const struct cache_row *cache = cache_at(draft, depth);
  say_share(draft, depth);
  if (draft->cure.pitch &&
      (draft->cure.action == PAD_ROWS || root_stride(draft) == draft->cure.pitch))
    text_format(&draft->evidence, "accesses %s B apart", figure_count(draft->cure.pitch).text);
  else
    text_format(&draft->evidence, "%s a multiple of %s apart",
                draft->cure.action == STAGGER_BLOCKS ? "arrays" : "parts of it",
                figure_bytes(cache->size / cache->ways).text);
  text_format(
      &draft->evidence,
      " crowd into %" PRIu64 "-way sets of %s: %s of their %s misses would hit if any line "
      "could go anywhere",
      cache->ways, level_at(draft, depth),
      sampled(draft, figure_percent(draft->levels[depth].conflict, draft->levels[depth].misses, 0))
          .text,
      figure_count(draft->levels[depth].misses).text);
}

static void explain_cold_fields(struct draft *draft) {
  int depth = costliest_depth(draft->inquiry, draft->root);
  const struct field_row *field = profile_field(draft->profile, draft->root->site_object.field);
  say_share(draft, depth);
  if (draft->cure.field_count)
    text_format(&draft->evidence, "it needs %s of each %s %s, and so uses ",
                figure_bytes(hot_bytes(draft->inquiry, draft->root)).text,
                figure_bytes(field->type_size).text, profile_string(draft->profile, field->type));
  else
    text_format(&draft->evidence, "it steps %s B, and uses ",
                figure_count(root_stride(draft)).text);
  say_bytes_used(&draft->evidence, draft, depth);
}

static void explain_struct_padding(struct draft *draft) {
  const struct field_row *field = profile_field(draft->profile, draft->root->site_object.field);
  uint64_t padding = field->type_size;
  for (row_id id = 1; id <= profile_field_count(draft->profile); id++)
    if (is_sibling_field(draft->profile, id, draft->root->site_object.field))
      padding -= profile_field(draft->profile, id)->size;
  say_share(draft, costliest_depth(draft->inquiry, draft->root));
  text_format(&draft->evidence, "%s of each %s %s are padding", figure_bytes(padding).text,
              figure_bytes(field->type_size).text, profile_string(draft->profile, field->type));
}

/* Writes come first: the reads may be those of a later phase, when nobody writes. */
static uint64_t weight_of(const struct sharer_row *sharer) {
  return sharer->is_store << 63 | sharer->accesses;
}

/* The busiest sharer of a line in any thread but one, or the busiest writer if `but` is NULL. */
static const struct sharer_row *busiest_sharer(const struct draft *draft,
                                               const struct sharer_row *but) {
  const struct sharer_row *busiest = profile_sharer(draft->profile, 0);
  for (row_id id = 1; id <= profile_sharer_count(draft->profile); id++) {
    const struct sharer_row *sharer = profile_sharer(draft->profile, id);
    if (sharer->shared == draft->root->shared &&
        (but ? sharer->thread != but->thread : sharer->is_store) &&
        weight_of(sharer) > weight_of(busiest))
      busiest = sharer;
  }
  return busiest;
}

static void say_sharer(struct draft *draft, const struct sharer_row *sharer) {
  struct figure count = figure_count(sharer->accesses);
  if (profile_estimates(draft->profile, "sharing"))
    count = figure_estimate(count);
  text_format(&draft->evidence, "thread %" PRIu64 " %s bytes %s (%s times)", sharer->thread,
              sharer->is_store ? "writes" : "reads", profile_string(draft->profile, sharer->bytes),
              count.text);
  draft_add_object(draft, sharer->object);
}

static void explain_false_sharing(struct draft *draft) {
  uint64_t lines = draft->shared_lines;
  text_format(&draft->share, "up to %s transfers", figure_short_count(draft->transfers).text);
  if (lines > 1)
    text_format(&draft->evidence, "in the worst of %s lines, ", figure_count(lines).text);
  else
    text_add(&draft->evidence, "in one line, ");
  const struct sharer_row *writer = busiest_sharer(draft, NULL);
  const struct sharer_row *other = busiest_sharer(draft, writer);
  say_sharer(draft, writer);
  text_add(&draft->evidence, " and ");
  say_sharer(draft, other);
}

static void explain_pointer_chasing(struct draft *draft) {
  int depth = costliest_depth(draft->inquiry, draft->root);
  say_share(draft, depth);
  text_format(&draft->evidence,
              "each address comes from an earlier load, so %s %s misses wait one by one, and use ",
              figure_count(draft->levels[depth].misses).text, level_at(draft, depth));
  say_bytes_used(&draft->evidence, draft, depth);
}

static void explain_scattered_misses(struct draft *draft) {
  int last = draft->inquiry->depths - 1;
  say_share(draft, last);
  text_format(&draft->evidence,
              "%s %s misses follow no pattern that a prefetcher could learn, but none of their "
              "addresses waits for another",
              figure_count(draft->levels[last].misses).text, level_at(draft, last));
}

static void explain_distant_reuse(struct draft *draft) {
  const struct suspect *root = draft->root;
  if (root->cure ? root->source_stride >= line_size(draft) : walks_across_lines(root)) {
    explain_loop_order(draft);
    text_add(&draft->evidence, "; swapping loops would do the same to its other data");
    return;
  }
  int depth = costliest_depth(draft->inquiry, root);
  say_share(draft, depth);
  text_format(
      &draft->evidence, "%s, of %s, fetches each line %s more times", level_at(draft, depth),
      figure_bytes(cache_at(draft, depth)->size).text,
      sampled(draft, figure_count(refetches_per_line(draft->inquiry, root->object, depth))).text);
  if (root->refetch.misses)
    text_format(
        &draft->evidence, ": %s pass through %s between two uses",
        sampled(draft, figure_bytes(root->refetch.bytes_between / root->refetch.misses)).text,
        level_at(draft, 0));
}

static void explain_tlb_reach(struct draft *draft) {
  const uint64_t *own = draft->costs.of;
  bool walks = own[COST_TLB2_MISSES] > own[COST_TLB1_MISSES] / 4;
  enum cost cost = walks ? COST_TLB2_MISSES : COST_TLB1_MISSES;
  say_tlb_share(draft, cost);
  uint64_t stride = root_stride(draft);
  if (stride)
    text_format(&draft->evidence, "it steps %s B, over", figure_count(stride).text);
  else
    text_add(&draft->evidence, "it ranges over");
  text_format(&draft->evidence, " more pages than the %s holds: %s misses there",
              walks ? "TLB" : "first-level TLB", sampled(draft, figure_count(own[cost])).text);
  int last = draft->inquiry->depths - 1;
  if (last >= 0)
    text_format(&draft->evidence, ", and %s in %s", figure_count(draft->levels[last].misses).text,
                level_at(draft, last));
}

static void explain_allocation_churn(struct draft *draft) {
  uint64_t blocks = 0, allocated = 0, peak = 0;
  for (size_t index = 0; index < draft->object_count; index++) {
    const struct object_row *object = profile_object(draft->profile, draft->objects[index]);
    blocks += object->blocks;
    allocated += object->allocated;
    peak += object->peak;
  }
  if (draft->page_faults)
    text_format(&draft->share, "up to %s page faults", figure_short_count(draft->page_faults).text);
  else
    text_format(&draft->share, "%s allocations", figure_short_count(blocks).text);
  text_format(&draft->evidence, "%s blocks add up to %s, but at most %s is live at once%s",
              figure_count(blocks).text, figure_bytes(allocated).text, figure_bytes(peak).text,
              draft->page_faults
                  ? "; free gives their pages back, and the next block faults them in again"
                  : "");
}

static void explain_split_access(struct draft *draft) {
  text_format(&draft->share, "%s of split accesses",
              figure_percent(draft->splits, draft->inquiry->totals.of[COST_SPLITS], 0).text);
  text_format(&draft->evidence, "%s of these %s B accesses lie in two %s lines, and count double",
              figure_percent(draft->splits, accesses_in(&draft->costs), 0).text,
              figure_count(draft->cure.amount).text, figure_bytes(line_size(draft)).text);
}

void write_evidence(struct draft *draft) {
  static void (*const explain[FINDING_KINDS])(struct draft *) = {
      [LOOP_ORDER] = explain_loop_order,
      [SET_CONFLICT] = explain_set_conflict,
      [COLD_FIELDS] = explain_cold_fields,
      [FALSE_SHARING] = explain_false_sharing,
      [POINTER_CHASING] = explain_pointer_chasing,
      [DISTANT_REUSE] = explain_distant_reuse,
      [TLB_REACH] = explain_tlb_reach,
      [STRUCT_PADDING] = explain_struct_padding,
      [SCATTERED_MISSES] = explain_scattered_misses,
      [ALLOCATION_CHURN] = explain_allocation_churn,
      [SPLIT_ACCESS] = explain_split_access,
  };
  explain[draft->root->kind](draft);
}
