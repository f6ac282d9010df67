/* Checks offsets.h. */
#include "runtime/hooks/offsets.h"

#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/footprint/marks.h"
#include "runtime/model/gate.h"

#define CHECK(name, value) _Static_assert((name) == (int64_t)(value), #name " is out of date")

CHECK(THREAD_SELECTOR, offsetof(struct thread, shared.window_selector));
CHECK(THREAD_DEADLINE, offsetof(struct thread, shared.deadline));
CHECK(THREAD_BUSY, offsetof(struct thread, busy));
CHECK(THREAD_QUEUE_NEXT, offsetof(struct thread, queue.next));
CHECK(THREAD_QUEUE_END, offsetof(struct thread, queue.end));
CHECK(THREAD_QUICK_HOOKS, offsetof(struct thread, quick));
CHECK(THREAD_QUICK_CACHES, offsetof(struct thread, quick.caches));
CHECK(THREAD_QUICK_HINTS, offsetof(struct thread, quick.plain_hints));
CHECK(THREAD_WATCHES_EVERY_ACCESS, offsetof(struct thread, watch.every_access));
CHECK(THREAD_CLASS_MASK, offsetof(struct thread, classes.mask));
CHECK(THREAD_IS_OPEN, offsetof(struct thread, classes.is_open));
CHECK(THREAD_NEWEST, offsetof(struct thread, classes.newest));
CHECK(THREAD_SECOND, offsetof(struct thread, classes.second));
CHECK(WINDOW_LOADS, offsetof(struct mprof_window, panes[0]));
CHECK(WINDOW_STORES, offsetof(struct mprof_window, panes[1]));
CHECK(WINDOW_LOAD_LIMIT_OF_4, offsetof(struct mprof_window, load_limit_of_4));
CHECK(WINDOW_STAMP, offsetof(struct mprof_window, stamp));
CHECK(NEWEST_KNOWN_BIT, NEWEST_KNOWN);
CHECK(FRAME_SITES, offsetof(struct frame, sites) - sizeof(struct frame));
CHECK(FRAME_STACK_MISSES, offsetof(struct frame, stack_misses) - sizeof(struct frame));
CHECK(SITE_MISSES, offsetof(struct frame_site, misses));
CHECK(CACHES_NEXT, offsetof(struct caches, next_request));
CHECK(CACHES_END, offsetof(struct caches, requests_end));
CHECK(CACHES_UNCOUNTED, offsetof(struct caches, uncounted));
CHECK(REQUEST, sizeof(struct request));
CHECK(PLAIN_LINES_SIZE, sizeof(struct plain_lines));
CHECK(GROUP_BITS, __builtin_ctz(USUAL_CHUNK *CHUNKS_IN_GROUP));
CHECK(LEAF_BITS, SHADOW_LEAF_BITS);
CHECK(HINTS_SIZE, sizeof(struct shadow_hints));
CHECK(LINK_ENTER_IDLE, offsetof(struct mprof_link, enter_idle));
CHECK(BLOCK_CELL_SIZE, sizeof(struct mprof_block_cell));
CHECK(BLOCK_CELL_KEPT, offsetof(struct mprof_block_cell, gate.kept));
CHECK(GATE_RECORDED_BIT, __builtin_ctzll(GATE_RECORDED));
CHECK(RECORD_BLOCK_BIT, __builtin_ctzll(RECORD_BLOCK));
