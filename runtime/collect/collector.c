#include "runtime/collect/collector.h"

#include "runtime/model/thread.h"

struct function_rows {
  row_id function;
  struct {
    row_id place, line;
  } places[];
  /* A row_id for each loop follows. */
};

bool collector_start(struct collector *collector, struct profile *profile) {
  *collector = (struct collector){.profile = profile};
  const struct function *latest = program_functions();
  collector->function_count = latest ? latest->number + 1 : 0;
  collector->functions =
      collector_allocate(collector, collector->function_count * sizeof(struct function_rows *));
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (struct node *node = thread->nodes; node; node = node->next)
      node->row = 0;
  return collector->functions;
}

struct profile *collector_profile(struct collector *collector) {
  return collector->profile;
}

void *collector_allocate(struct collector *collector, size_t size) {
  void *memory = arena_allocate(&collector->arena, size);
  collector->profile->truncated |= !memory;
  return memory;
}

static string_id intern(struct collector *collector, const struct function *function,
                        mprof_string string) {
  return profile_intern(collector->profile, function_string(function, string));
}

static struct function_rows *rows_of(struct collector *collector, const struct function *function) {
  struct function_rows **rows = &collector->functions[function->number];
  if (*rows)
    return *rows;
  *rows = collector_allocate(collector, sizeof **rows +
                                            function->place_count * sizeof *(*rows)->places +
                                            function->loop_count * sizeof(row_id));
  if (*rows)
    (*rows)->function = profile_add_function(
        collector->profile,
        (struct function_row){.name = profile_intern(collector->profile, function->name),
                              .file = intern(collector, function, function->places[0].file),
                              .line = function->places[0].line,
                              .image = profile_intern(collector->profile, function->module->image),
                              .language =
                                  profile_intern(collector->profile, function->language->name)});
  return *rows;
}

row_id collect_function(struct collector *collector, const struct function *function) {
  const struct function_rows *rows = rows_of(collector, function);
  return rows ? rows->function : 0;
}

row_id collect_place(struct collector *collector, const struct function *function, uint32_t place) {
  struct function_rows *rows = place == MPROF_NONE ? NULL : rows_of(collector, function);
  if (!rows || rows->places[place].place)
    return rows ? rows->places[place].place : 0;
  const struct mprof_place *source = &function->places[place];
  struct place_row row = {.function = rows->function,
                          .file = intern(collector, function, source->file),
                          .line = source->line,
                          .column = source->column,
                          .within = intern(collector, function, source->function),
                          .inlined_at = collect_place(collector, function, source->inlined_at)};
  return rows->places[place].place = profile_add_place(collector->profile, row);
}

static row_id add_loop(struct collector *collector, const struct function *function, uint32_t place,
                       uint32_t line, uint32_t column) {
  const struct mprof_place *keyword = &function->places[place];
  struct loop_row row = {.file = intern(collector, function, keyword->file),
                         .line = line,
                         .column = column,
                         .function = intern(collector, function, keyword->function),
                         .place = collect_place(collector, function, place)};
  for (uint32_t index = 0; index < function->source_loop_count; index++)
    row.implicit |= function->source_loops[index].place == place &&
                    function->source_loops[index].flags & MPROF_SOURCE_IMPLICIT;
  return profile_add_loop(collector->profile, row);
}

row_id collect_loop_at(struct collector *collector, const struct function *function,
                       uint32_t place) {
  return add_loop(collector, function, place, function->places[place].line,
                  function->places[place].column);
}

row_id collect_loop(struct collector *collector, const struct function *function, uint32_t loop) {
  struct function_rows *rows = loop == MPROF_NONE ? NULL : rows_of(collector, function);
  if (!rows)
    return 0;
  row_id *known = (row_id *)&rows->places[function->place_count] + loop;
  if (*known)
    return *known;
  uint32_t place = function->loops[loop].place;
  /* Without a position, loops are told apart by their order. */
  return *known = place ? collect_loop_at(collector, function, place)
                        : add_loop(collector, function, 0, 0, loop + 1);
}

static const struct mprof_call *call_of(const struct frame *frame) {
  return &frame->parent->function->calls[frame->call];
}

/* What a skipped function does is charged to the call that led to it. */
static void pass_to_caller(const struct frame **frame, uint32_t *place) {
  for (; frame_is_skipped(*frame); *frame = (*frame)->parent)
    *place = call_of(*frame)->place;
}

row_id collect_charged_place(struct collector *collector, const struct frame *frame,
                             uint32_t place) {
  pass_to_caller(&frame, &place);
  return collect_place(collector, frame->function, place);
}

static string_id thread_name(struct profile *profile, const struct thread *thread) {
  if (thread->lifetimes == 1)
    return profile_format(profile, "thread %u", thread->number);
  return profile_format(profile, "thread %u and %u later", thread->first_number,
                        thread->lifetimes - 1);
}

static struct node_row describe(struct collector *collector, const struct node *node) {
  const struct frame *frame = node->frame;
  if (!node->parent)
    return (struct node_row){.kind = NODE_THREAD,
                             .name = thread_name(collector->profile, frame->thread)};
  struct node_row row = {.parent = collect_node(collector, node->parent),
                         .function = collect_function(collector, frame->function)};
  if (node->loop != MPROF_NONE) {
    row.kind = NODE_LOOP;
    row.loop = collect_loop(collector, frame->function, node->loop);
    row.place = row.loop ? profile_loop(collector->profile, row.loop)->place : 0;
    return row;
  }
  row.kind = frame->region ? NODE_REGION : NODE_FUNCTION;
  row.name = frame->region ? profile_intern(collector->profile, frame->region) : 0;
  row.recursive = frame->recursive;
  if (frame->call != MPROF_NONE)
    row.place = collect_charged_place(collector, frame->parent, call_of(frame)->place);
  return row;
}

row_id collect_node(struct collector *collector, const struct node *node) {
  if (!node || node->row)
    return node ? node->row : 0;
  return ((struct node *)node)->row =
             frame_is_skipped(node->frame)
                 ? collect_node(collector, node->parent)
                 : profile_add_node(collector->profile, describe(collector, node));
}

struct costs *line_costs(struct collector *collector, const struct frame *frame, uint32_t place) {
  pass_to_caller(&frame, &place);
  struct function_rows *rows = rows_of(collector, frame->function);
  if (rows && !rows->places[place].line)
    rows->places[place].line = profile_add_line(
        collector->profile,
        (struct line_row){.place = collect_place(collector, frame->function, place)});
  return rows && rows->places[place].line
             ? &profile_line(collector->profile, rows->places[place].line)->self
             : &collector->discarded;
}

struct costs *node_costs(struct collector *collector, const struct frame *frame, uint32_t loop) {
  row_id row = collect_node(collector, frame_node((struct frame *)frame, loop));
  collector->profile->truncated |= !row;
  return row ? &profile_node(collector->profile, row)->self : &collector->discarded;
}

static void charge(struct collector *collector, const struct frame *frame, uint32_t block,
                   uint32_t place, const struct costs *costs) {
  costs_add(line_costs(collector, frame, place), costs);
  costs_add(node_costs(collector, frame, frame->function->blocks[block].loop), costs);
}

void charge_site(struct collector *collector, const struct frame_site *site,
                 const struct costs *costs) {
  charge(collector, site->frame, site->info->block, site->info->place, costs);
}

void charge_call(struct collector *collector, const struct frame *frame, uint32_t call,
                 const struct costs *costs) {
  const struct mprof_call *row = &frame->function->calls[call];
  charge(collector, frame, row->block, row->place, costs);
}

void charge_hint(struct collector *collector, const struct frame *frame, uint32_t hint,
                 const struct costs *costs) {
  const struct mprof_hint *row = &frame->function->hints[hint];
  charge(collector, frame, row->block, row->place, costs);
}

void charge_block(struct collector *collector, const struct frame *frame, uint32_t block,
                  const struct costs *costs) {
  charge(collector, frame, block, frame->function->blocks[block].place, costs);
}

void charge_frame(struct collector *collector, const struct frame *frame, bool is_store,
                  const struct costs *costs) {
  const struct function *function = frame->function;
  uint32_t block = 0, place = 0;
  for (uint32_t index = 0; !is_store && index < function->block_count; index++) {
    const struct mprof_block *each = &function->blocks[index];
    if (!(each->flags & (MPROF_BLOCK_RETURNS | MPROF_BLOCK_TAIL_CALLS)) ||
        (block && frame_block_count(frame, index) <= frame_block_count(frame, block)))
      continue;
    block = index;
    for (uint32_t share = each->first_share; share < each->first_share + each->share_count; share++)
      place = function->shares[share].reads ? function->shares[share].place : place;
  }
  charge(collector, frame, block, place, costs);
  costs_add(&collector->compilers, costs);
}
