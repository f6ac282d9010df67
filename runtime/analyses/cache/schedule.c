#include "runtime/analyses/cache/schedule.h"

#include "runtime/analyses/cache/newest.h"
#include "simulator/line_sample.h"

enum { FEWEST_PERIODS = 3, MOST_PERIOD_LINES = 32, MOST_RUNS = 32 };

struct loop {
  struct caches *caches;
  const struct step *sites, *sites_end;
  uint64_t trips, period, class_mask;
  uint32_t line_shift;
};

/* An access that straddles begins in the line that the one before it ended in. */
ALWAYS_INLINE uint64_t leading_line(const struct caches *caches, const struct request *request,
                                    uint64_t advance) {
  uint64_t ahead = (int64_t)advance < 0 ? 0 : request_size(request) - 1;
  return (request->address + ahead) >> caches->watched_shift;
}

ALWAYS_INLINE void show_if_watched(struct caches *caches, struct request *request,
                                   uint64_t advance) {
  uint64_t line = leading_line(caches, request, advance);
  if (unlikely(sample_has(caches->watched_period, line))) {
    DEBUG_CHECK(IS_HOOK_SAFE(caches->watcher));
    caches->watcher(caches, request, line);
  }
}

ALWAYS_INLINE void queue_one(struct caches *caches, struct request request, uint64_t advance) {
  caches_make_room(caches);
  struct request *next = caches_next(caches);
  *next = request;
  if (caches->watcher)
    show_if_watched(caches, next, advance);
  caches_commit(caches, next + 1);
}

static void queue_once(struct caches *caches, const struct step *step, const struct step *end) {
  for (; step != end; step++)
    queue_one(caches, step->request, step->advance);
}

/* A watched line interrupts a run, so that its outcome can be told from the others'. */
static void queue_run(struct caches *caches, const struct request *first, uint64_t count) {
  uint64_t address = first->address, line = leading_line(caches, first, USUAL_LINE);
  while (count) {
    uint64_t unwatched =
        caches->watcher ? sample_distance(caches->watched_period, line, count) : count;
    uint64_t now = unwatched ? unwatched : 1;
    if (unwatched)
      caches_request(caches, request_run(first, address, now));
    else
      queue_one(caches, request_run(first, address, now), USUAL_LINE);
    address += now * USUAL_LINE;
    line += now;
    count -= now;
  }
}

/* Queues a list of steps several times over, and moves them on. */
static void repeat(struct caches *caches, struct step *steps, size_t count, uint64_t times) {
  while (count && times) {
    if (caches_room(caches) < count)
      caches_drain(caches);
    uint64_t now = times * count <= caches_room(caches) ? times : caches_room(caches) / count;
    struct request *start = caches_next(caches), *end = start + now * count;
    for (size_t index = 0; index < count; index++) {
      struct request *model = &steps[index].request;
      struct misses *charged = model->charged;
      uint64_t address = model->address, advance = steps[index].advance, size = request_size(model);
      enum request_kind kind = request_kind(model);
      for (struct request *request = start + index; request < end; request += count) {
        *request = request_of(charged, address, size, kind);
        address += advance;
      }
      *model = request_of(charged, address, size, kind);
    }
    for (struct request *request = start; caches->watcher && request < end;)
      for (size_t index = 0; index < count; index++)
        show_if_watched(caches, request++, steps[index].advance);
    caches_commit(caches, end);
    times -= now;
  }
}

/* A site's access in an iteration, as a step of the period. */
ALWAYS_INLINE struct step step_at(const struct loop *loop, const struct step *site,
                                  uint64_t iteration) {
  const struct request *first = &site->request;
  return (struct step){request_of(first->charged, first->address + iteration * site->advance,
                                  request_size(first), request_kind(first)),
                       site->advance * loop->period};
}

ALWAYS_INLINE uint64_t first_line(const struct loop *loop, const struct step *step) {
  return step->request.address >> loop->line_shift;
}

ALWAYS_INLINE uint64_t last_line(const struct loop *loop, const struct step *step) {
  return (step->request.address + request_size(&step->request) - 1) >> loop->line_shift;
}

/* ---- Sites with one stride. ---- */

/* How many sets one step is ahead of another. */
ALWAYS_INLINE uint64_t lead(const struct loop *loop, const struct step *ahead,
                            const struct step *behind) {
  return (last_line(loop, ahead) - last_line(loop, behind)) % SETS_IN_GROUP;
}

/* In a run, an access that straddles must begin in the line that the one before it left newest. */
static bool can_run(const struct loop *loop, const struct step *step, const struct step *steps,
                    const struct step *end) {
  for (const struct step *other = steps; step->request.form & FORM_STRADDLES && other != end;
       other++) {
    uint64_t apart = last_line(loop, step) - last_line(loop, other) - (other < step);
    if (apart && apart % SETS_IN_GROUP == 0)
      return false;
  }
  return true;
}

/* Like repeat, for steps that advance by a line. Only the order within each set matters, so a step
 * can make a whole run before those that follow it round the sets. The run must end before it
 * reaches sets that the hindmost has yet to pass through. Returns the times that are left. */
static uint64_t repeat_in_runs(const struct loop *loop, struct step *steps, size_t count,
                               uint64_t times) {
  const struct step *leader = steps;
  uint64_t longest = 0;
  for (const struct step *step = steps; step != steps + count; step++) {
    if (!can_run(loop, step, steps, steps + count))
      return times;
    uint64_t room = LONGEST_RUN;
    for (const struct step *other = steps; other != steps + count; other++)
      room = min_u64(room, lead(loop, other, step) - 1);
    leader = room > longest ? step : leader;
    longest = max_u64(longest, room);
  }
  if (!longest)
    return times;
  uint8_t order[MOST_RUNS];
  for (size_t index = 0, place = 0; index < count; order[place] = (uint8_t)index++)
    for (place = index;
         place && lead(loop, leader, &steps[order[place - 1]]) > lead(loop, leader, &steps[index]);
         place--)
      order[place] = order[place - 1];
  for (uint64_t now = 0; times && !loop->caches->keeps_order; times -= now) {
    now = min_u64(times, longest);
    for (size_t index = 0; index < count; index++) {
      struct request *next = &steps[order[index]].request;
      queue_run(loop->caches, next, now);
      next->address += now * USUAL_LINE;
    }
  }
  return times;
}

struct filter {
  uint64_t known; /* a bit for each class whose word is set */
  uint64_t *newest;
  struct step *end; /* of those kept so far */
};

/* A store that follows the load of its line in the same iteration needs no step of its own. */
ALWAYS_INLINE bool join_load(const struct loop *loop, struct step *from, struct step *end,
                             uint64_t line) {
  while (end-- != from) {
    if (line < first_line(loop, end) || line > last_line(loop, end))
      continue;
    if (first_line(loop, end) != last_line(loop, end))
      return false;
    end->request.form = simple_form(REQUEST_UPDATE, request_size(&end->request));
    return true;
  }
  return false;
}

/* Returns whether D1 must see this part of an access. */
ALWAYS_INLINE bool filter_line(const struct loop *loop, struct filter *filter, struct step *from,
                               uint64_t line, bool is_store) {
  uint64_t start = line << loop->line_shift, class = (start & loop->class_mask) / MPROF_WINDOW_SIZE;
  uint64_t *newest = &filter->newest[class];
  uint64_t before = filter->known >> class & 1 ? *newest : 0;
  if (newest_absorbs(before, start, is_store))
    return false;
  filter->known |= UINT64_C(1) << class;
  *newest = newest_after(start, is_store);
  return !newest_is(before, start) || !join_load(loop, from, filter->end, line);
}

ALWAYS_INLINE void filter_iteration(const struct loop *loop, struct filter *filter,
                                    uint64_t iteration) {
  struct step *from = filter->end;
  uint64_t moved = iteration * loop->sites->advance;
  for (const struct step *site = loop->sites; site != loop->sites_end; site++) {
    uint64_t address = site->request.address + moved, line = address >> loop->line_shift;
    uint64_t last = (address + request_size(&site->request) - 1) >> loop->line_shift;
    bool is_store = request_kind(&site->request) == REQUEST_WRITE, is_kept = false;
    for (; unlikely(line != last); line++)
      is_kept |= filter_line(loop, filter, from, line, is_store);
    if (filter_line(loop, filter, from, line, is_store) || is_kept)
      *filter->end++ = step_at(loop, site, iteration);
  }
}

/* The first period starts from nothing, and each later one from the period before it. */
static bool run_with_one_stride(const struct loop *loop) {
  struct step *steps = loop->caches->steps, *later = steps, *tail_end = NULL;
  uint64_t periods = loop->trips >> __builtin_ctzll(loop->period);
  uint64_t newest[MOST_CLASSES];
  struct filter filter = {.newest = newest, .end = steps};
  for (uint64_t iteration = 0; iteration < 2 * loop->period; iteration++) {
    if (steps + MOST_STEPS - filter.end < loop->sites_end - loop->sites)
      return false;
    later = iteration == loop->period ? filter.end : later;
    tail_end = iteration == loop->trips - (periods - 1) * loop->period ? filter.end : tail_end;
    filter_iteration(loop, &filter, iteration);
  }
  queue_once(loop->caches, steps, later);
  size_t count = (size_t)(filter.end - later);
  bool may_run = loop->caches->takes_runs && loop->sites->advance * loop->period == USUAL_LINE &&
                 count <= MOST_RUNS;
  repeat(loop->caches, later, count,
         may_run ? repeat_in_runs(loop, later, count, periods - 1) : periods - 1);
  queue_once(loop->caches, later, tail_end);
  return true;
}

/* ---- Sites with several. ---- */

/* The accesses to a line that matter, numbered within the period. */
struct period_line {
  uint64_t line, stride;
  uint32_t first, first_store, last;
};

struct period_lines {
  uint32_t count;
  struct period_line lines[MOST_PERIOD_LINES];
};

static struct period_line *find_line(struct period_lines *lines, uint64_t line, uint64_t stride) {
  for (struct period_line *known = lines->lines + lines->count; known-- != lines->lines;)
    if (known->line == line && known->stride == stride)
      return known;
  return NULL;
}

static bool add_lines(const struct loop *loop, struct period_lines *lines, const struct step *step,
                      uint32_t number) {
  for (uint64_t line = first_line(loop, step); line <= last_line(loop, step); line++) {
    struct period_line *known = find_line(lines, line, step->advance);
    if (!known) {
      if (lines->count == MOST_PERIOD_LINES)
        return false;
      known = &lines->lines[lines->count++];
      *known = (struct period_line){line, step->advance, number, UINT32_MAX, 0};
    }
    if (request_kind(&step->request) == REQUEST_WRITE && known->first_store == UINT32_MAX)
      known->first_store = number;
    known->last = number;
  }
  return true;
}

/* Neighbouring lines that advance together lie in different sets. */
static bool fits(struct period_lines *lines, const struct shape *shape) {
  uint32_t runs = 0;
  for (const struct period_line *known = lines->lines; known != lines->lines + lines->count;
       known++)
    runs += !find_line(lines, known->line - 1, known->stride);
  return runs <= shape->ways && lines->count <= shape->sets;
}

/* The first access from `number` on that matters, or UINT32_MAX. */
static uint32_t next_that_matters(const struct period_lines *lines, uint32_t number) {
  uint32_t nearest = UINT32_MAX - number;
  for (const struct period_line *known = lines->lines; known != lines->lines + lines->count;
       known++)
    nearest = (uint32_t)min_u64(min_u64(nearest, known->first - number),
                                min_u64(known->first_store - number, known->last - number));
  return number + nearest;
}

/* Returns how many iterations it ran. */
static uint64_t run_with_strides(const struct loop *loop) {
  const struct shape *shape = data_shape(loop->caches);
  uint32_t site_count = (uint32_t)(loop->sites_end - loop->sites), number = 0;
  struct period_lines lines;
  lines.count = 0;
  for (uint64_t iteration = 0; iteration < loop->period; iteration++) {
    for (const struct step *site = loop->sites; site != loop->sites_end; site++) {
      struct step step = step_at(loop, site, iteration);
      if (!add_lines(loop, &lines, &step, number++))
        return 0;
    }
  }
  if (!fits(&lines, shape))
    return 0;
  _Static_assert(3 * MOST_PERIOD_LINES <= MOST_STEPS, "three steps for each line");
  size_t count = 0;
  for (number = 0; (number = next_that_matters(&lines, number)) != UINT32_MAX; number++)
    loop->caches->steps[count++] =
        step_at(loop, &loop->sites[number % site_count], number / site_count);
  repeat(loop->caches, loop->caches->steps, count, loop->trips >> __builtin_ctzll(loop->period));
  return loop->trips & -loop->period;
}

/* Every class from the lowest address that a site touches to the highest. */
static uint64_t classes_touched(const struct caches *caches, const struct step *site) {
  uint64_t mask = caches->class_mask, moved = (caches->trips - 1) * site->advance;
  bool descends = (int64_t)site->advance < 0;
  uint64_t low = site->request.address + (descends ? moved : 0);
  uint64_t extent = (descends ? -moved : moved) + request_size(&site->request);
  if (extent >= mask)
    return UINT64_MAX;
  uint64_t from = class_of(caches, low), to = class_of(caches, low + extent - 1);
  uint64_t upwards = UINT64_MAX << from, downwards = UINT64_MAX >> (MOST_CLASSES - 1 - to);
  return from <= to ? upwards & downwards : upwards | downwards;
}

uint64_t schedule_classes(const struct caches *caches) {
  uint64_t classes = 0;
  for (uint32_t site = 0; site < caches->site_count && classes != UINT64_MAX; site++)
    classes |= classes_touched(caches, &caches->sites[site]);
  return classes;
}

void schedule_run(struct caches *caches) {
  const struct shape *shape = data_shape(caches);
  const struct step *sites = caches->sites;
  uint32_t site_count = caches->site_count;
  uint64_t trips = caches->trips;
  struct loop loop = {caches,           sites, sites + site_count, trips, 0, caches->class_mask,
                      shape->line_shift};
  uint64_t strides = UINT64_C(1) << shape->line_shift, done = 0;
  bool has_one_stride = true;
  for (const struct step *site = sites; site != loop.sites_end; site++) {
    strides |= site->advance;
    has_one_stride &= site->advance == sites->advance;
  }
  loop.period = UINT64_C(1) << shape->line_shift >> __builtin_ctzll(strides);
  if (site_count && shape->sets && shape->write_allocate && trips >= FEWEST_PERIODS * loop.period) {
    if (has_one_stride && run_with_one_stride(&loop))
      return;
    done = shape->policy == POLICY_LRU ? run_with_strides(&loop) : 0;
  }
  loop.period = 1;
  for (uint32_t site = 0; site < site_count; site++)
    caches->steps[site] = step_at(&loop, &sites[site], done);
  repeat(caches, caches->steps, site_count, trips - done);
}
