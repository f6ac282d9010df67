/* Instructions, accesses, bytes, flops, entries and trips all follow from the blocks' counts and
 * the static tables. */
#include "runtime/collect/counts.h"

#include "memprof/library.h"
#include "runtime/model/frames.h"
#include "runtime/model/gate.h"
#include "runtime/model/run_settings.h"
#include "runtime/model/written_loops.h"

#include <sys/auxv.h>

static void add_accesses(struct costs *costs, const struct mprof_site *site, uint64_t accesses,
                         uint64_t bytes) {
  bool is_store = site->kind == MPROF_SITE_STORE;
  costs->of[is_store ? COST_DW : COST_DR] += accesses;
  costs->of[is_store ? COST_BYTES_WRITTEN : COST_BYTES_READ] += bytes;
}

static void add_compilers(struct costs *costs, uint64_t count, const struct mprof_share *share) {
  if (!settings.spills)
    return;
  costs->of[COST_DR] += count * share->reads;
  costs->of[COST_DW] += count * share->writes;
}

static void collect_block(struct collector *collector, const struct frame *frame,
                          const struct mprof_block *block, uint64_t count) {
  const struct function *function = frame->function;
  struct costs *node = node_costs(collector, frame, block->loop);
  for (uint32_t index = block->first_share; index < block->first_share + block->share_count;
       index++) {
    const struct mprof_share *share = &function->shares[index];
    struct costs *line = line_costs(collector, frame, share->place);
    line->of[COST_IR] += count * share->instructions;
    node->of[COST_IR] += count * share->instructions;
    line->of[COST_FLOPS] += count * share->flops;
    node->of[COST_FLOPS] += count * share->flops;
    add_compilers(line, count, share);
    add_compilers(node, count, share);
    add_compilers(&collector->compilers, count, share);
  }
  for (uint32_t index = block->first_site; index < block->first_site + block->site_count; index++) {
    const struct mprof_site *site = &function->sites[index];
    if (!site_runs_with_block(site))
      continue;
    add_accesses(line_costs(collector, frame, site->place), site, count, count * site->size);
    add_accesses(node, site, count, count * site->size);
  }
}

/* Where an entry runs several copies of a loop in turn, its trips lie between their sums. */
static void collect_trips(struct profile *profile, const struct frame *frame,
                          const struct mprof_loop *first, row_id node) {
  struct trip_row sum = {.node = node};
  bool has_ended = false;
  for (uint32_t loop = 0; loop < frame->function->loop_count; loop++) {
    const struct mprof_loop *copy = &frame->function->loops[loop];
    bool continues = copy->flags & MPROF_LOOP_CONTINUES && copy->entry == first->entry &&
                     copy->source == first->source;
    if ((copy != first && !continues) || !frame->trips[loop].most)
      continue;
    if (frame_block_count(frame, copy->preheader) == frame_block_count(frame, copy->entry))
      sum.min += frame->trips[loop].fewest - 1;
    sum.max += frame->trips[loop].most - 1;
    has_ended = true;
  }
  if (has_ended)
    profile_add_trip(profile, sum);
}

static void note_order(struct profile *profile, row_id row, struct written_loop loop) {
  const struct mprof_scalar *recurrence = shared_recurrence(loop);
  profile_loop(profile, row)->exits_early |= early_exit(loop) != NULL;
  if (recurrence)
    profile_loop(profile, row)->recurrence =
        profile_intern(profile, function_string(loop.frame->function, recurrence->name));
}

static bool takes_chunks(const struct node *node) {
  return node->loop != MPROF_NONE && written_loop_of(node).row->flags & MPROF_SOURCE_TAKES_CHUNKS;
}

static void collect_loop_counts(struct collector *collector, struct frame *frame, uint32_t loop) {
  const struct mprof_loop *copy = &frame->function->loops[loop];
  bool is_first = !(copy->flags & MPROF_LOOP_CONTINUES);
  uint64_t entries = is_first ? frame_block_count(frame, copy->entry) : 0;
  uint64_t iterations = frame_block_count(frame, copy->body);
  if (!(entries | iterations))
    return;
  struct profile *profile = collector->profile;
  const struct node *node = frame_node(frame_owning_loop(frame, loop), loop);
  row_id row = collect_loop(collector, frame->function, loop), id = collect_node(collector, node);
  if (!row || !id)
    return;
  /* OpenMP may make two loops of one: the outer is entered, and the inner runs the body. */
  bool is_outer = takes_chunks(node), is_inner = takes_chunks(node->parent);
  profile_loop(profile, row)->entries += is_inner ? 0 : entries;
  profile_loop(profile, row)->iterations += is_outer ? 0 : iterations;
  profile_node(profile, id)->entries += entries;
  profile_node(profile, id)->iterations += iterations;
  if (frame->trips && is_first && !is_outer && !is_inner)
    collect_trips(profile, frame, copy, id);
  note_order(profile, row, written_loop_of(node));
}

/* A call into another image, and any of a library's, goes through a jump that reads its target. */
static void collect_stub(struct collector *collector, const struct frame *frame, uint32_t index,
                         uint64_t unseen) {
  const struct module *own = frame->function->module;
  const struct mprof_call *call = &frame->function->calls[index];
  const struct edge *edge = first_edge(&frame_slots(frame)[index]);
  const struct function *callee = edge ? edge->shared.callee : NULL;
  bool leaves =
      unseen ? getauxval(AT_BASE) : callee && callee->module->image_start != own->image_start;
  if (!(call->flags & MPROF_CALL_LINKED) || !(leaves || own->is_library))
    return;
  struct costs costs = {0};
  costs.of[COST_IR] = frame_block_count(frame, call->block);
  costs.of[COST_DR] = settings.spills ? costs.of[COST_IR] : 0;
  charge_call(collector, frame, index, &costs);
  collector->compilers.of[COST_DR] += costs.of[COST_DR];
}

static void collect_time(struct collector *collector, const struct frame *frame, uint32_t index,
                         struct unseen_time_row row) {
  const struct mprof_timing *timing = &frame_slots(frame)[index].timing;
  row.place = collect_charged_place(collector, frame, frame->function->calls[index].place);
  if (timing->timed)
    row.cycles = (uint64_t)((unsigned __int128)timing->cycles * row.count / timing->timed);
  else
    row.untimed = row.count;
  profile_add_unseen_time(collector->profile, row);
}

static void collect_call(struct collector *collector, const struct frame *frame, uint32_t index) {
  const struct mprof_call *call = &frame->function->calls[index];
  struct profile *profile = collector->profile;
  struct edge *first = first_edge(&frame_slots(frame)[index]);
  for (struct edge *edge = first; edge; edge = next_edge(first, edge)) {
    uint64_t count = gate_count(&edge->shared.gate);
    if (count && !frame_is_skipped(frame_of_cells(edge->shared.frame)))
      profile_add_call(
          profile, (struct call_row){.place = collect_charged_place(collector, frame, call->place),
                                     .callee = collect_function(collector, edge->shared.callee),
                                     .count = count});
  }
  uint64_t unseen = frame_unseen_count(frame, index);
  collect_stub(collector, frame, index, unseen);
  bool is_ours = call->flags & MPROF_CALL_MODELLED && call->model == MPROF_NONE;
  if (!unseen || is_ours || library_traits(call->model) & LIBRARY_SYSTEM)
    return;
  string_id callee =
      profile_intern(profile, call->flags & MPROF_CALL_ASSEMBLY ? "(inline assembly)"
                              : call->callee ? function_string(frame->function, call->callee)
                                             : "(through a pointer)");
  collect_time(collector, frame, index,
               (struct unseen_time_row){.callee = callee, .count = unseen});
  if (!(call->flags & (MPROF_CALL_MODELLED | MPROF_CALL_NO_MEMORY)))
    profile_add_unseen_call(profile, (struct unseen_call_row){callee, unseen});
}

static void collect_frame(struct collector *collector, struct frame *frame) {
  const struct function *function = frame->function;
  for (uint32_t block = 0; block < function->block_count; block++) {
    uint64_t count = frame_block_count(frame, block);
    if (count)
      collect_block(collector, frame, &function->blocks[block], count);
  }
  for (uint32_t call = 0; call < function->call_count; call++)
    collect_call(collector, frame, call);
  if (frame_is_skipped(frame))
    return;
  uint64_t entries = frame->region ? frame->region_entries : frame_block_count(frame, 0);
  row_id node = entries ? collect_node(collector, frame_node(frame, MPROF_NONE)) : 0;
  if (node)
    profile_node(collector->profile, node)->entries += entries;
  for (uint32_t loop = 0; loop < function->loop_count; loop++)
    collect_loop_counts(collector, frame, loop);
}

static void collect_thread(struct collector *collector, const struct thread *thread) {
  if (thread->is_reset_pending)
    return;
  for (struct frame *frame = thread->root->next; frame; frame = frame->next)
    collect_frame(collector, frame);
  for (const struct frame_site *site = thread->sites; site; site = site->next) {
    if (!site->accesses)
      continue;
    struct costs costs = {0};
    add_accesses(&costs, site->info, site->accesses, site->bytes);
    charge_site(collector, site, &costs);
  }
  row_id root = collect_node(collector, frame_node(thread->root, MPROF_NONE));
  if (root)
    profile_node(collector->profile, root)->entries = thread->lifetimes;
}

void collect_counts(struct collector *collector) {
  profile_set_fact(collector->profile, "spills", settings.spills ? "on" : "off");
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    collect_thread(collector, thread);
}

void add_compilers_object(struct collector *collector) {
  struct profile *profile = collector->profile;
  if (profile_object_count(profile) &&
      (collector->compilers.of[COST_DR] || collector->compilers.of[COST_DW]))
    profile_add_object(profile,
                       (struct object_row){.kind = profile_intern(profile, "other"),
                                           .name = profile_intern(profile, "(spills and calls)"),
                                           .costs = collector->compilers});
}

void add_inclusive_costs(struct collector *collector) {
  struct profile *profile = collector->profile;
  struct costs *inclusive =
      collector_allocate(collector, (profile_node_count(profile) + 1) * sizeof *inclusive);
  for (row_id id = profile_node_count(profile); inclusive && id; id--) {
    const struct node_row *node = profile_node(profile, id);
    costs_add(&inclusive[id], &node->self);
    costs_add(&inclusive[node->parent], &inclusive[id]);
    if (node->kind == NODE_FUNCTION && node->place)
      profile_add_call(profile, (struct call_row){node->place, node->function, 0, inclusive[id]});
  }
}
