#include "runtime/sharing/shared_lines.h"

/* Beyond this many site_objects for a line in one thread, the rarest makes way. */
enum { MOST_ACCESSES = 8 };

/* Threads read and write this without a lock, as a race can only cost a meeting. */
struct last_user {
  const struct thread *_Atomic thread; /* NULL if the units that it used have been renewed since */
  _Atomic uint64_t units;
  _Atomic uint32_t segment; /* the low bits of its number */
  atomic_bool has_stored;
  atomic_bool has_met; /* any two threads, ever */
};

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

static struct shadow last_users;

bool threads_have_met_on(uint64_t key) {
  const struct last_user *user = shadow_find(&last_users, key, sizeof *user);
  return user && LOAD(user->has_met);
}

void shared_lines_renew(uint64_t first_key, uint64_t end_key, uint64_t units) {
  struct last_user *users;
  for (uint64_t key = first_key, count;
       (users = shadow_next(&last_users, &key, end_key, &count, sizeof *users)); key += count)
    for (struct last_user *user = users; user < users + count; user++)
      if (LOAD(user->units) & units)
        STORE(user->thread, NULL);
}

static bool could_overlap(const struct thread *thread, const struct thread *other,
                          uint32_t segment) {
  uint64_t latest = LOAD(other->segments.number);
  return !other->is_parents && segments_overlap(&thread->segments, &other->segments,
                                                latest - (uint32_t)(latest - segment));
}

static void meet(struct thread_line *line, struct last_user *user, const struct thread *thread,
                 uint64_t units, bool is_store) {
  const struct thread *other = LOAD(user->thread);
  uint64_t segment = LOAD(thread->segments.number);
  bool is_new = line->segment != segment || !other;
  if (is_new)
    line->is_concurrent = false;
  /* What the thread did to an earlier block, all alone, says nothing of the one that is there now.
   */
  if (!other && !LOAD(user->has_met))
    for (struct line_access *access = line->accesses; access; access = access->next)
      *access = (struct line_access){.next = access->next};
  if (other && other != thread && could_overlap(thread, other, LOAD(user->segment))) {
    line->met |= thread_bit(other);
    line->is_concurrent = true;
    line->rival_units = LOAD(user->units);
    line->rival_has_stored = LOAD(user->has_stored);
    if (!LOAD(user->has_met))
      STORE(user->has_met, true);
  }
  if (line->is_concurrent && (is_store || line->rival_has_stored)) {
    line->has_clashed |= (units & line->rival_units) != 0;
    line->has_met_apart |= !(units & line->rival_units);
  }
  if (is_new) {
    line->segment = segment;
    STORE(user->segment, (uint32_t)segment);
    STORE(user->units, units);
    STORE(user->has_stored, is_store);
    STORE(user->thread, thread);
  } else if (other == thread && (units & ~LOAD(user->units) || is_store > LOAD(user->has_stored))) {
    STORE(user->units, LOAD(user->units) | units);
    STORE(user->has_stored, LOAD(user->has_stored) || is_store);
  }
}

static struct line_access *access_of(struct shared_lines *lines, struct thread_line *line,
                                     const struct shared_access *now) {
  struct line_access **next = &line->accesses, *rarest = NULL;
  int count = 0;
  for (; *next; next = &(*next)->next, count++) {
    if ((*next)->site_object == now->site_object)
      return *next;
    if (!rarest || (*next)->accesses < rarest->accesses)
      rarest = *next;
  }
  struct line_access *access = rarest;
  if (count < MOST_ACCESSES && !(rarest && !rarest->accesses))
    access = *next = arena_allocate(&lines->arena, sizeof *access);
  if (access)
    *access = (struct line_access){.next = access->next,
                                   .site_object = now->site_object,
                                   .hold = {now->hold.lock, now->hold.number - 1}};
  return access;
}

bool shared_lines_note(struct shared_lines *lines, const struct thread *thread,
                       const struct shared_access *access) {
  struct thread_line *line = shadow_cell(&lines->lines, access->key, sizeof *line);
  struct last_user *user = shadow_cell(&last_users, access->key, sizeof *user);
  if (!line || !user)
    return false;
  meet(line, user, thread, access->units, stores_to_line(access->site_object));
  struct line_access *sum = access_of(lines, line, access);
  if (!sum)
    return false;
  line->concurrent += line->is_concurrent ? access->weight : 0;
  sum->has_repeated |= (sum->units & access->units) != 0;
  sum->units |= access->units;
  sum->accesses += access->weight;
  /* Of the holds between two accesses of a sample, no more can have had one than it stands for. */
  sum->holds += min_u64(access->hold.number - sum->hold.number, access->weight);
  sum->hold =
      (struct hold){sum->hold.lock == access->hold.lock ? sum->hold.lock : 0, access->hold.number};
  return true;
}

void shared_lines_reset(struct shared_lines *lines) {
  shadow_release(&lines->lines);
  arena_release(&lines->arena);
}
