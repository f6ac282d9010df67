#include "report/findings/rows.h"

#include "report/findings/advice.h"
#include "report/findings/cures.h"
#include "report/findings/evidence.h"
#include "report/findings/phrases.h"
#include "report/findings/rules.h"

static const struct {
  const char *name, *title;
} kinds[FINDING_KINDS] = {
    [LOOP_ORDER] = {"loop-order", "Loops in the wrong order"},
    [SET_CONFLICT] = {"set-conflict", "Lines that compete for a few sets"},
    [COLD_FIELDS] = {"cold-fields", "Unused fields fill the cache"},
    [FALSE_SHARING] = {"false-sharing", "False sharing between threads"},
    [POINTER_CHASING] = {"pointer-chasing", "Pointer chasing"},
    [DISTANT_REUSE] = {"distant-reuse", "Data evicted before its reuse"},
    [TLB_REACH] = {"tlb-reach", "More pages than the TLB holds"},
    [STRUCT_PADDING] = {"struct-padding", "Padding fills the cache"},
    [SCATTERED_MISSES] = {"scattered-misses", "Scattered misses that are known ahead"},
    [ALLOCATION_CHURN] = {"allocation-churn", "Blocks freed and allocated again"},
    [SPLIT_ACCESS] = {"split-access", "Accesses that lie in two lines"},
};

static const char *const actions[ACTIONS] = {
    [REORDER_LOOPS] = "reorder-loops",
    [TILE] = "tile",
    [PAD_ROWS] = "pad-rows",
    [STAGGER_BLOCKS] = "stagger-blocks",
    [CHANGE_LENGTH] = "change-length",
    [SEPARATE_THREADS] = "separate-threads",
    [ALIGN] = "align",
    [SPLIT_STRUCT] = "split-struct",
    [REORDER_FIELDS] = "reorder-fields",
    [PREFETCH] = "prefetch",
    [KEEP_ALLOCATION] = "keep-allocation",
    [RELINK] = "relink",
    [HUGE_PAGES] = "huge-pages",
    [SHRINK_DATA] = "shrink-data",
};

static const char *const legalities[] = {
    [LEGAL] = "yes", [UNCHECKED] = "unchecked", [FORBIDDEN] = "no"};

static void add_up(struct draft *draft, const struct suspect *suspect) {
  const struct shared_row *shared = profile_shared(draft->profile, suspect->shared);
  draft->shared_lines += shared->lines;
  draft->transfers += shared->transfers;
  draft->page_faults += suspect->page_faults;
  draft->splits += splits_of(draft->inquiry, suspect);
  draft_add_object(draft, suspect->object);
  costs_add(&draft->costs, &suspect->site_object.costs);
  for (int depth = 0; depth < draft->inquiry->depths; depth++) {
    struct level_evidence *sum = &draft->levels[depth];
    const struct level_evidence *more = &suspect->levels[depth];
    sum->misses += more->misses;
    sum->cold += more->cold;
    sum->conflict += more->conflict;
    sum->bytes_fetched += more->bytes_fetched;
    sum->bytes_used += more->bytes_used;
  }
}

static string_id take_text(struct profile *profile, struct text *text) {
  string_id id = profile_intern(profile, text_string(text));
  profile->truncated |= text->truncated;
  text_release(text);
  return id;
}

static void add_item(struct profile *profile, const char *list, struct finding_item_row item) {
  item.list = profile_intern(profile, list);
  profile_add_finding_item(profile, item);
}

static void add_lists(const struct draft *draft, row_id finding) {
  struct profile *profile = draft->profile;
  const struct cure *cure = &draft->cure;
  for (size_t at = 0; at < draft->object_count; at++)
    add_item(
        profile, "objects",
        (struct finding_item_row){.finding = finding, .number = at, .object = draft->objects[at]});
  for (int at = 0; at < cure->field_count; at++)
    add_item(profile, "fields",
             (struct finding_item_row){.finding = finding,
                                       .number = (uint64_t)at,
                                       .name = profile_field(profile, cure->fields[at])->name});
  uint64_t listed = 0;
  for (int at = 0; at < cure->change.count; at++) {
    const struct named_loop *loop = &cure->change.loops[cure->change.order[at]];
    if (cure->action != REORDER_LOOPS && !loop->tile)
      continue;
    struct finding_item_row item = {
        .finding = finding, .number = listed++, .value = profile_place(profile, loop->place)->line};
    add_item(profile, loop->tile ? "loops" : "order", item);
    item.value = loop->tile;
    if (loop->tile)
      add_item(profile, "sizes", item);
  }
}

void add_finding(const struct inquiry *inquiry, const struct suspect *root) {
  struct profile *profile = inquiry->profile;
  struct draft draft = {.inquiry = inquiry, .profile = profile, .root = root};
  draft.place = own_place(profile, root->place, true);
  FOR_EACH_SUSPECT (suspect, inquiry)
    if (suspect->root == root && suspect->kind == root->kind)
      add_up(&draft, suspect);
  choose_cure(&draft);
  write_evidence(&draft);
  write_advice(&draft);
  struct text names = {0}, data = {0};
  say_object_names(&names, &draft);
  say_objects(&data, &draft);
  const struct cure *cure = &draft.cure;
  bool changes_loops = cure->action == REORDER_LOOPS || cure->action == TILE;
  struct finding_row row = {
      .kind = profile_intern(profile, kinds[root->kind].name),
      .place = draft.place,
      .object = take_text(profile, &names),
      .title = profile_intern(profile, kinds[root->kind].title),
      .share = take_text(profile, &draft.share),
      .data = take_text(profile, &data),
      .evidence = take_text(profile, &draft.evidence),
      .advice = take_text(profile, &draft.advice),
      .cost = root->finding_cost,
      .run_cost = inquiry->run_cost,
      .estimated = profile_estimates(profile, root->shared ? "sharing" : "causes"),
      .gain = take_text(profile, &draft.gain),
      .action = profile_intern(profile, actions[cure->action]),
      .legal = changes_loops ? profile_intern(profile, legalities[cure->change.legality]) : 0,
      .split_first = cure->change.splits,
      .amount = cure->amount};
  int stage = best_stage(&draft, DATA_LEVELS);
  if (stage >= 0) {
    row.level = profile_intern(profile, data_levels[stage].name);
    row.before = cure->prediction.before[stage];
    row.after = cure->prediction.after[stage];
  }
  bool is_new = !profile_find_finding(profile, row);
  row_id finding = profile_add_finding(profile, row);
  if (finding && is_new)
    add_lists(&draft, finding);
}
