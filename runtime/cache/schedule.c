#include "runtime/cache/schedule.h"

enum { LINE = MPROF_WINDOW_SIZE, FEWEST_PERIODS = 3 };

static struct access access_at(const struct strided_loop *loop, const struct strided_site *site,
                               uint64_t iteration) {
  struct access access = site->first;
  access.address += iteration * (uint64_t)site->stride;
  access.clock += iteration * loop->ticks;
  return access;
}

static struct step *find_step(struct schedule *schedule, uint64_t line_address, uint64_t advance) {
  for (struct step *step = schedule->steps + schedule->count; step-- != schedule->steps;)
    if (step->line_address == line_address && step->advance == advance)
      return step;
  return NULL;
}

static bool add_access(struct schedule *schedule, const struct strided_site *site, struct access access) {
  uint64_t advance = (uint64_t)site->stride * schedule->period;
  struct step *added = NULL;
  for (uint64_t line = access.address & -LINE; line < access.address + access.size; line += LINE) {
    struct step *step = find_step(schedule, line, advance);
    if (!step) {
      if (schedule->count == MOST_STEPS)
        return false;
      if (added)
        added->goes_on = true;
      step = added = &schedule->steps[schedule->count++];
      *step = (struct step){.line_address = line, .advance = advance, .address = access.address, .site = site};
    }
    step->stamp = access.clock;
    step->dirties |= access.is_store;
  }
  return true;
}

/* Neighbouring lines that advance together lie in different sets. */
static bool fits(struct schedule *schedule, const struct shape *shape) {
  uint32_t runs = 0;
  for (const struct step *step = schedule->steps; step != schedule->steps + schedule->count; step++)
    runs += !find_step(schedule, step->line_address - LINE, step->advance);
  return runs <= shape->ways && schedule->count <= shape->sets;
}

static bool plan(struct schedule *schedule, const struct strided_loop *loop, const struct shape *shape) {
  uint64_t strides = LINE;
  for (uint32_t site = 0; site < loop->site_count; site++)
    strides |= (uint64_t)loop->sites[site].stride;
  schedule->period = LINE >> __builtin_ctzll(strides);
  schedule->count = 0;
  if (loop->trips < FEWEST_PERIODS * schedule->period)
    return false;
  for (uint64_t iteration = 0; iteration < schedule->period; iteration++)
    for (const struct strided_site *site = loop->sites; site != loop->sites + loop->site_count; site++)
      if (!add_access(schedule, site, access_at(loop, site, iteration)))
        return false;
  return fits(schedule, shape);
}

static void run_periods(struct caches *caches, const struct schedule *schedule, uint64_t periods,
                        uint64_t ticks) {
  const struct step *end = schedule->steps + schedule->count;
  bool has_missed = false;
  for (uint64_t period = 0, elapsed = 0; period < periods; period++, elapsed += ticks) {
    for (const struct step *step = schedule->steps; step != end; step++) {
      uint64_t moved = period * step->advance;
      struct line_touch touch = {step->line_address + moved, step->stamp + elapsed, step->dirties, false};
      has_missed |= !data_touch((struct data_cache){caches, true}, touch, step->site->charged);
      if (!has_missed || step->goes_on)
        continue;
      struct access access = step->site->first;
      access.address = step->address + moved;
      data_pass_on(caches, access, 0, step->site->charged);
      has_missed = false;
    }
  }
}

void schedule_run(struct caches *caches, const struct strided_loop *loop) {
  struct schedule *schedule = &caches->schedule;
  uint64_t iteration = 0;
  if (caches->is_usual && plan(schedule, loop, &caches->data.shape)) {
    uint64_t periods = loop->trips >> __builtin_ctzll(schedule->period);
    run_periods(caches, schedule, periods, schedule->period * loop->ticks);
    iteration = periods * schedule->period;
  }
  for (; iteration < loop->trips; iteration++)
    for (const struct strided_site *site = loop->sites; site != loop->sites + loop->site_count; site++)
      data_access(caches, access_at(loop, site, iteration), site->charged);
}
