#include "runtime/data/tables.h"

#include "runtime/data/objects.h"

static struct costs costs_of(const struct frame_site *site, const struct access_totals *totals) {
  static const enum cost miss_costs[2][MISS_LEVEL_COUNT] = {
      {COST_D1MR, COST_D2MR, COST_DLMR, COST_TLB1_MISSES, COST_TLB2_MISSES},
      {COST_D1MW, COST_D2MW, COST_DLMW, COST_TLB1_MISSES, COST_TLB2_MISSES}};
  bool is_store = site->info->kind == MPROF_SITE_STORE;
  struct costs costs = {0};
  costs.of[is_store ? COST_DW : COST_DR] = totals->accesses;
  costs.of[is_store ? COST_BYTES_WRITTEN : COST_BYTES_READ] = totals->bytes;
  for (enum miss_level level = 0; level < MISS_LEVEL_COUNT; level++)
    costs.of[miss_costs[is_store][level]] = totals->misses[level];
  return costs;
}

static struct field_row describe_field(struct profile *profile, const struct function *function,
                                       const struct mprof_field *field, row_id object) {
  return (struct field_row){.object = object,
                            .type = profile_intern(profile, function_string(function, field->type)),
                            .name = profile_intern(profile, function_string(function, field->name)),
                            .offset = field->offset,
                            .size = field->size,
                            .type_size = field->type_size,
                            .inherited = field->is_inherited};
}

/* Adds the struct's other fields too. */
static row_id collect_field(struct profile *profile, const struct frame_site *site, row_id object,
                            const struct costs *costs) {
  if (site->info->field == MPROF_NONE)
    return 0;
  const struct function *function = site->frame->function;
  const struct mprof_field *used = &function->fields[site->info->field];
  struct field_row row = describe_field(profile, function, used, object);
  if (!profile_find_field(profile, row))
    for (uint32_t index = 0; index < function->field_count; index++) {
      const struct mprof_field *field = &function->fields[index];
      if (field->type == used->type && field->type_size == used->type_size)
        profile_add_field(profile, describe_field(profile, function, field, object));
    }
  row.costs = *costs;
  return profile_add_field(profile, row);
}

/* A function that is handed a node, as one that compares keys is, waits for the chain too. Its own
 * loops do not. */
static bool chases(const struct frame_site *site) {
  enum { DEEPEST_HELPER = 4 };
  const struct frame *frame = site->frame;
  uint32_t loop = site_loop(site);
  for (int depth = 0; depth < DEEPEST_HELPER && loop == MPROF_NONE && frame->call != MPROF_NONE;
       depth++) {
    const struct function *caller = frame->parent->function;
    if (caller->calls[frame->call].flags & MPROF_CALL_CHASES)
      return true;
    loop = caller->blocks[caller->calls[frame->call].block].loop;
    frame = frame->parent;
  }
  return site->info->flags & MPROF_SITE_CHASES;
}

void collect_site_object(struct collector *collector, const struct site_object *pair,
                         const struct access_totals *totals) {
  struct profile *profile = collector_profile(collector);
  const struct frame_site *site = pair->site;
  const struct function *function = site->frame->function;
  struct site_object_row row = {
      .place = collect_site(collector, site),
      .object = collect_object(collector, pair->object),
      .loop = collect_loop(collector, function, site_loop(site)),
      .chases = chases(site),
      .variable = profile_intern(profile, function_string(function, site->info->variable)),
      .costs = costs_of(site, totals)};
  if (!row.object)
    return;
  row.field = collect_field(profile, site, row.object, &row.costs);
  costs_add(&profile_object(profile, row.object)->costs, &row.costs);
  profile_add_site_object(profile, row);
}
