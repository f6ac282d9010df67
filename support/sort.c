/* Heapsort, which needs neither memory nor stack and has no bad input. */
#include "support/sort.h"

#include <string.h>

struct heap {
  char *items;
  size_t item_size;
  sort_order *order;
  void *context;
};

static char *item_at(const struct heap *heap, size_t index) {
  return heap->items + index * heap->item_size;
}

static void swap(char *a, char *b, size_t size) {
  for (uint64_t word; size >= sizeof word;
       size -= sizeof word, a += sizeof word, b += sizeof word) {
    memcpy(&word, a, sizeof word);
    memcpy(a, b, sizeof word);
    memcpy(b, &word, sizeof word);
  }
  for (; size; size--, a++, b++) {
    char byte = *a;
    *a = *b;
    *b = byte;
  }
}

static void sift_down(const struct heap *heap, size_t parent, size_t count) {
  for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
    if (child + 1 < count &&
        heap->order(item_at(heap, child), item_at(heap, child + 1), heap->context) < 0)
      child++;
    if (heap->order(item_at(heap, parent), item_at(heap, child), heap->context) >= 0)
      return;
    swap(item_at(heap, parent), item_at(heap, child), heap->item_size);
  }
}

void sort(void *items, size_t count, size_t item_size, sort_order *order, void *context) {
  struct heap heap = {items, item_size, order, context};
  for (size_t parent = count / 2; parent > 0; parent--)
    sift_down(&heap, parent - 1, count);
  for (; count > 1; count--) {
    swap(items, item_at(&heap, count - 1), item_size);
    sift_down(&heap, 0, count - 1);
  }
}

static int heaviest_first(const void *a, const void *b, void *context) {
  (void)context;
  const struct ranked *left = a, *right = b;
  return left->weight != right->weight ? compare_u64(right->weight, left->weight)
                                       : compare_u64(left->id, right->id);
}

void sort_ranked(struct ranked *items, size_t count) {
  sort(items, count, sizeof *items, heaviest_first, NULL);
}

size_t keep_heaviest(struct ranked *top, size_t count, size_t limit, struct ranked item) {
  size_t place = count;
  for (; place > 0 && heaviest_first(&item, &top[place - 1], NULL) < 0; place--)
    if (place < limit)
      top[place] = top[place - 1];
  if (place < limit)
    top[place] = item;
  return count < limit ? count + 1 : limit;
}
