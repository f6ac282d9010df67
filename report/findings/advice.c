#include "report/findings/advice.h"

#include "report/figures.h"
#include "report/findings/loop_advice.h"
#include "report/findings/phrases.h"
#include "report/findings/structs.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_COLD_FIELDS = 4 };

static const struct language *language_of(const struct draft *draft) {
  return place_language(draft->profile, draft->place);
}

static bool is_on_heap(const struct draft *draft) {
  const struct object_row *object = profile_object(draft->profile, draft->root->object);
  return strcmp(profile_string(draft->profile, object->kind), "heap") == 0;
}

static void advise_padding(struct text *out, const struct draft *draft) {
  const struct cure *cure = &draft->cure;
  if (cure->pitch)
    text_format(out, "pad each %s by %s B, from %s B to %s B",
                cure->pitch == struct_size(draft->profile, draft->root) ? "element"
                                                                        : language_of(draft)->row,
                figure_count(cure->amount).text, figure_count(cure->pitch).text,
                figure_count(cure->pitch + cure->amount).text);
  else
    text_format(out, "pad each of the %ss or members that the loop uses together by %s B",
                language_of(draft)->row, figure_count(cure->amount).text);
}

static void advise_staggering(struct text *out, const struct draft *draft) {
  uint64_t bytes = draft->cure.amount;
  if (is_on_heap(draft))
    text_format(out,
                "stagger the blocks: allocate the n-th with n * %" PRIu64 " B to spare, and start "
                "its data that far in",
                bytes);
  else
    text_format(out,
                "stagger the arrays: make each %" PRIu64 " B longer, so that the next starts "
                "in another set",
                bytes);
}

static void advise_other_length(struct text *out, const struct draft *draft) {
  (void)draft;
  text_add(out,
           "give it a length that is not near a multiple of a large power of two; if this is a "
           "bisection, splitting a little off centre does as well");
}

static void advise_separating(struct text *out, const struct draft *draft) {
  uint64_t line = draft->cure.amount;
  uint64_t spacing = profile_shared(draft->profile, draft->root->shared)->spacing;
  const char *const *align = language_of(draft)->align;
  if (draft->object_count < 2 && draft->shared_lines > 1 &&
      draft->transfers / draft->shared_lines <= line) {
    text_add(out, "give each thread a run of whole lines, not interleaved elements");
    return;
  }
  if (draft->object_count > 1)
    text_add(out, "give each a line of its own");
  else
    text_format(out, "the threads' data lie %" PRIu64 " B apart: pad by %" PRIu64 " B", spacing,
                line - spacing);
  text_format(out, ", with %s%" PRIu64 "%s", align[0], line, align[1]);
  if (is_on_heap(draft) && language_of(draft)->aligned_block)
    text_add(out, language_of(draft)->aligned_block);
  text_add(out, draft->object_count > 1 ? "" : ", or work on a local copy");
}

static void advise_aligning(struct text *out, const struct draft *draft) {
  text_format(out,
              "start the data that the loop sweeps at a multiple of %" PRIu64
              " B: align the block, and round up any header or row before it",
              draft->cure.amount);
}

static void say_fields(struct text *out, const struct draft *draft) {
  for (int index = 0; index < draft->cure.field_count; index++)
    text_format(out, "%s%s", index ? ", " : "",
                profile_string(draft->profile,
                               profile_field(draft->profile, draft->cure.fields[index])->name));
}

static void advise_splitting(struct text *out, const struct draft *draft) {
  const struct profile *profile = draft->profile;
  if (!draft->cure.field_count) {
    text_add(out, "keep the bytes that it uses together, in a separate array");
    return;
  }
  text_add(out, "split ");
  say_fields(out, draft);
  text_add(out, " off into a separate array, away from ");
  size_t cold = 0;
  for (row_id id = 1; id <= profile_field_count(profile); id++)
    if (is_sibling_field(profile, id, draft->root->site_object.field) &&
        !is_hot_field(draft->inquiry, draft->root, id) && cold++ < MOST_COLD_FIELDS)
      text_format(out, "%s%s", cold > 1 ? ", " : "",
                  profile_string(profile, profile_field(profile, id)->name));
  if (cold > MOST_COLD_FIELDS)
    text_format(out, " and %zu more", cold - MOST_COLD_FIELDS);
  text_add(out, cold ? "" : "the padding");
}

static void advise_field_order(struct text *out, const struct draft *draft) {
  text_add(out, "declare the fields in the order ");
  say_fields(out, draft);
  text_format(out, ", which takes %s", figure_bytes(draft->cure.amount).text);
  text_add(out, language_of(draft)->packing);
}

static void advise_prefetching(struct text *out, const struct draft *draft) {
  text_add(out, "in ");
  say_loop(out, draft, draft->cure.change.loops);
  text_format(out, ", %s the address that this access will have %" PRIu64 " iterations later",
              language_of(draft)->prefetch, draft->cure.amount);
}

static void advise_keeping(struct text *out, const struct draft *draft) {
  if (draft->page_faults)
    text_add(out, "allocate these blocks once and reuse them; or have glibc keep their pages, "
                  "with mallopt(M_MMAP_MAX, 0) and mallopt(M_TRIM_THRESHOLD, -1)");
  else
    text_format(out, "keep a block and reuse it, %s", language_of(draft)->keep_block);
}

static void advise_relinking(struct text *out, const struct draft *draft) {
  (void)draft;
  text_add(out, "lay the nodes out in the order of the visits, or keep the data in a flat array");
}

static void advise_huge_pages(struct text *out, const struct draft *draft) {
  int last = draft->inquiry->depths - 1;
  bool is_sparse = last >= 0 && draft->levels[last].misses < draft->costs.of[COST_TLB1_MISSES] / 2;
  text_format(
      out,
      "%sput it on huge pages: align it to 2 MiB and call madvise(MADV_HUGEPAGE) before its "
      "first use; MEMPROF_TLB must then be told the size of page",
      is_sparse || root_stride(draft) ? "pack the parts that it uses together, or " : "");
}

static uint64_t cycles_at(const struct inquiry *inquiry, int stage) {
  for (int depth = 0; stage < DATA_LEVELS && depth < inquiry->depths; depth++)
    if (inquiry->levels[depth].costs == &data_levels[stage])
      return miss_cycles(depth, inquiry->depths);
  return stage == DATA_LEVELS ? TLB1_CYCLES : stage > DATA_LEVELS ? TLB2_CYCLES : 0;
}

int best_stage(const struct draft *draft, int stages) {
  const struct prediction *prediction = &draft->cure.prediction;
  int best = -1;
  uint64_t most = 0;
  for (int stage = 0; prediction->basis && stage < stages; stage++) {
    uint64_t saved =
        prediction->before[stage] - min_u64(prediction->before[stage], prediction->after[stage]);
    if (saved * cycles_at(draft->inquiry, stage) > most) {
      most = saved * cycles_at(draft->inquiry, stage);
      best = stage;
    }
  }
  return best;
}

static void say_gain(struct draft *draft) {
  const struct prediction *prediction = &draft->cure.prediction;
  int stage = best_stage(draft, STAGES);
  if (stage >= 0)
    text_format(&draft->gain, "%s -> %s %s misses, %s",
                figure_brief_count(prediction->before[stage]).text,
                figure_brief_count(prediction->after[stage]).text,
                stage < DATA_LEVELS ? data_levels[stage].name : "TLB",
                prediction->basis == SIMULATED ? "simulated" : "estimated");
}

void write_advice(struct draft *draft) {
  static void (*const advise[ACTIONS])(struct text *, const struct draft *) = {
      [REORDER_LOOPS] = advise_reordering,
      [TILE] = advise_tiling,
      [PAD_ROWS] = advise_padding,
      [STAGGER_BLOCKS] = advise_staggering,
      [CHANGE_LENGTH] = advise_other_length,
      [SEPARATE_THREADS] = advise_separating,
      [ALIGN] = advise_aligning,
      [SPLIT_STRUCT] = advise_splitting,
      [REORDER_FIELDS] = advise_field_order,
      [PREFETCH] = advise_prefetching,
      [KEEP_ALLOCATION] = advise_keeping,
      [RELINK] = advise_relinking,
      [HUGE_PAGES] = advise_huge_pages,
      [SHRINK_DATA] = advise_shrinking,
  };
  advise[draft->cure.action](&draft->advice, draft);
  say_gain(draft);
}
