#include "runtime/data/extents.h"

#include "runtime/data/guard.h"

#include <string.h>

enum { PAGE = 4096, SMALLEST_LIST = 32 };

/* Bytes [first, end) of a page. */
struct piece {
  uint32_t value;
  uint16_t end, first : 15, starts_extent : 1;
};

struct piece_list {
  union {
    struct {
      uint32_t count, doublings; /* it takes SMALLEST_LIST << doublings bytes */
    };
    struct piece_list *next_unused;
  };
  struct piece pieces[];
};

static uint32_t capacity(uint32_t doublings) {
  return ((SMALLEST_LIST << doublings) - sizeof(struct piece_list)) / sizeof(struct piece);
}
_Static_assert(SMALLEST_LIST << (EXTENTS_LIST_SIZES - 1) > PAGE * sizeof(struct piece),
               "every byte of a page can be a piece");

static struct piece_list *list_in(uint64_t page) {
  return page & EXTENTS_HAS_LIST ? (struct piece_list *)(page - EXTENTS_HAS_LIST) : NULL;
}

static struct lock *lock_of(struct extents *extents, uint64_t address) {
  return &extents->stripes[hash_mix(0, address / PAGE) % EXTENTS_LOCKS].lock;
}

static struct piece_list *new_list(struct extents *extents, uint32_t doublings) {
  guard_acquire(&extents->store_lock);
  struct piece_list *list = extents->unused[doublings];
  if (list)
    extents->unused[doublings] = list->next_unused;
  else
    list = arena_allocate(&extents->store, (size_t)SMALLEST_LIST << doublings);
  guard_release(&extents->store_lock);
  if (list)
    *list = (struct piece_list){.doublings = doublings};
  return list;
}

static void release_list(struct extents *extents, struct piece_list *list) {
  guard_acquire(&extents->store_lock);
  struct piece_list **unused = &extents->unused[list->doublings];
  list->next_unused = *unused;
  *unused = list;
  guard_release(&extents->store_lock);
}

/* The page's list, with room for `more` pieces; NULL without memory. */
static struct piece_list *list_with_room(struct extents *extents, uint64_t base, uint64_t page,
                                         uint32_t more) {
  struct piece_list *old = list_in(page);
  if (old && old->count + more <= capacity(old->doublings))
    return old;
  struct piece_list *list = new_list(extents, old ? old->doublings + 1 : 0);
  if (!list || !ranges_set(&extents->pages, base, PAGE, (uintptr_t)list + EXTENTS_HAS_LIST))
    return NULL;
  if (old) {
    list->count = old->count;
    memcpy(list->pieces, old->pieces, old->count * sizeof *old->pieces);
    release_list(extents, old);
  } else if (page) {
    list->pieces[list->count++] = (struct piece){.value = (uint32_t)(page >> 1), .end = PAGE};
  }
  return list;
}

/* The index of the first piece that ends after an offset. */
static uint32_t first_beyond(const struct piece_list *list, uint32_t offset) {
  uint32_t low = 0;
  for (uint32_t count = list->count; count; count /= 2)
    low += list->pieces[low + count / 2].end <= offset ? (count + 1) / 2 : 0;
  return low;
}

/* The piece that holds an address, or else the next in its page. Its value is 0 if there is none.
 */
static struct piece piece_from(struct extents *extents, uint64_t address) {
  struct lock *lock = lock_of(extents, address);
  guard_acquire(lock);
  uint64_t page = ranges_get(&extents->pages, address);
  const struct piece_list *list = list_in(page);
  struct piece piece = {.value = list ? 0 : (uint32_t)(page >> 1), .end = PAGE};
  if (list) {
    uint32_t index = first_beyond(list, address % PAGE);
    if (index < list->count)
      piece = list->pieces[index];
  }
  guard_release(lock);
  return piece;
}

static struct piece piece_at(struct extents *extents, uint64_t address) {
  struct piece piece = piece_from(extents, address);
  return piece.first <= address % PAGE ? piece : (struct piece){0};
}

uint32_t extents_first_within(struct extents *extents, uint64_t address, uint64_t size) {
  for (uint64_t at = address, end = address + size; at < end;
       at = ranges_run_at(&extents->pages, at, end).end) {
    struct piece piece = piece_from(extents, at);
    if (piece.value)
      return at - at % PAGE + piece.first < end ? piece.value : 0;
  }
  return 0;
}

uint32_t extents_search(struct extents *extents, uint64_t address) {
  return piece_at(extents, address).value;
}

uint64_t extents_size_at(struct extents *extents, uint64_t address) {
  struct piece head = piece_at(extents, address);
  if (!head.starts_extent || head.first != address % PAGE)
    return 0;
  uint64_t end = address + head.end - head.first;
  while (end % PAGE == 0) {
    struct piece next = piece_at(extents, end);
    if (next.value != head.value || next.starts_extent)
      break;
    struct ranges_run run = ranges_run_at(&extents->pages, end, UINT64_MAX);
    end = run.value & EXTENTS_HAS_LIST ? end + next.end : run.end;
  }
  return end - address;
}

bool extents_begins_within(struct extents *extents, uint64_t address, uint64_t bytes) {
  for (uint64_t at = address; address - at < bytes; at = (at & -(uint64_t)PAGE) - 1) {
    struct piece piece = piece_at(extents, at);
    if (piece.starts_extent)
      return address - (at - at % PAGE + piece.first) < bytes;
  }
  return false;
}

static bool put_piece(struct extents *extents, uint64_t base, struct piece added,
                      loss_handler *lose) {
  uint64_t page = ranges_get(&extents->pages, base);
  if (!page && !added.value)
    return true;
  struct piece_list *list = list_in(page) ? list_in(page) : list_with_room(extents, base, page, 0);
  if (!list)
    return false;
  struct piece replacements[3];
  uint32_t count = 0, low = first_beyond(list, added.first), high = low;
  for (; high < list->count && list->pieces[high].first < added.end; high++) {
    const struct piece *old = &list->pieces[high];
    lose(old->value, min_u64(old->end, added.end) - max_u64(old->first, added.first));
  }
  if (low < high && list->pieces[low].first < added.first) {
    replacements[count] = list->pieces[low];
    replacements[count++].end = added.first;
  }
  if (added.value)
    replacements[count++] = added;
  if (low < high && list->pieces[high - 1].end > added.end)
    replacements[count++] = (struct piece){.value = list->pieces[high - 1].value,
                                           .first = added.end,
                                           .end = list->pieces[high - 1].end};

  if (count > high - low)
    list = list_with_room(extents, base, (uintptr_t)list + EXTENTS_HAS_LIST, count - (high - low));
  if (!list)
    return false;
  memmove(&list->pieces[low + count], &list->pieces[high],
          (list->count - high) * sizeof *list->pieces);
  for (uint32_t index = 0; index < count; index++)
    list->pieces[low + index] = replacements[index];
  list->count += count - (high - low);
  return true;
}

/* The bytes lie in one page. */
static bool assign_part(struct extents *extents, uint64_t address, uint64_t end, struct piece piece,
                        loss_handler *lose) {
  uint64_t base = address & -(uint64_t)PAGE;
  piece.first = (uint16_t)(address - base);
  piece.end = (uint16_t)(end - base);
  struct lock *lock = lock_of(extents, base);
  guard_acquire(lock);
  bool has_memory = put_piece(extents, base, piece, lose);
  guard_release(lock);
  return has_memory;
}

static void drop_list(struct extents *extents, uint64_t base, loss_handler *lose) {
  struct lock *lock = lock_of(extents, base);
  guard_acquire(lock);
  struct piece_list *list = list_in(ranges_get(&extents->pages, base));
  if (list) {
    for (const struct piece *piece = list->pieces; piece < list->pieces + list->count; piece++)
      lose(piece->value, piece->end - piece->first);
    ranges_set(&extents->pages, base, PAGE, 0);
    release_list(extents, list);
  }
  guard_release(lock);
}

static bool assign_pages(struct extents *extents, uint64_t first, uint64_t end, uint32_t value,
                         loss_handler *lose) {
  for (uint64_t at = first; at < end;) {
    struct ranges_run run = ranges_run_at(&extents->pages, at, end);
    if (run.value & EXTENTS_HAS_LIST)
      drop_list(extents, at, lose);
    else if (run.value)
      lose((uint32_t)(run.value >> 1), run.end - at);
    at = run.end;
  }
  return first == end || ranges_set(&extents->pages, first, end - first, (uint64_t)value << 1);
}

bool extents_assign(struct extents *extents, uint64_t address, uint64_t size, uint32_t value,
                    loss_handler *lose) {
  /* The first page always gets a list, which tells where the extent starts. */
  uint64_t end = address + size, body = min_u64(end, align_up(address + 1, PAGE));
  uint64_t tail = max_u64(body, end & -(uint64_t)PAGE);
  struct piece head = {.value = value, .starts_extent = true}, rest = {.value = value};
  return !size || (assign_part(extents, address, body, head, lose) &&
                   assign_pages(extents, body, tail, value, lose) &&
                   (tail == end || assign_part(extents, tail, end, rest, lose)));
}
