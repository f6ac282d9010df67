/* Tells memprof what to measure, from C or C++.
 *
 *     load_input();
 *     memprof_reset();
 *     memprof_region_begin("solve");
 *     solve();
 *     memprof_region_end();
 *     memprof_dump("solved");
 *
 * There is nothing to link. In a program built without memprof, by clang or gcc, each call tests
 * one null pointer and does nothing. Any thread may call any function, and strings are copied. */
#ifndef MEMPROF_MEMPROF_H
#define MEMPROF_MEMPROF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Before a function's definition: leaves it uninstrumented. */
#ifdef __clang__
#define MEMPROF_IGNORED __attribute__((__annotate__("no_memprof")))
#else
#define MEMPROF_IGNORED
#endif

#define MPROF_INLINE                                                                               \
  static __inline__ __attribute__((__always_inline__, __artificial__, __unused__))

/* Start or stop counting in every thread, including those that are created later. While a thread
 * is stopped nothing is simulated for it, and the caches keep their contents. */
MPROF_INLINE void memprof_start(void);
MPROF_INLINE void memprof_stop(void);

/* The same for the calling thread alone. */
MPROF_INLINE void memprof_start_thread(void);
MPROF_INLINE void memprof_stop_thread(void);

/* Stop counting, but go on simulating, so that the caches are warm when counting starts again. One
 * acts on every thread, and the other on the calling thread alone. */
MPROF_INLINE void memprof_warm(void);
MPROF_INLINE void memprof_warm_thread(void);

/* Forgets what every thread has counted. The caches keep their contents. */
MPROF_INLINE void memprof_reset(void);

/* Writes a complete profile of what has been counted into dump.1, dump.2, ... within the output
 * folder, and goes on counting. The label may be null. */
MPROF_INLINE void memprof_dump(const char *label);

/* Does nothing by itself. MEMPROF_CONTROL=start:ssc:2a waits for memprof_mark(0x2a). */
MPROF_INLINE void memprof_mark(uint64_t mark);

/* What runs between these, callees included, is a node of the tree with this name. Regions nest.
 * Both calls belong in the same function, and leaving that function ends its regions. */
MPROF_INLINE void memprof_region_begin(const char *name);
MPROF_INLINE void memprof_region_end(void);

/* From now on, the objects analysis reports these bytes under this name. It is for memory that has
 * no useful name of its own, such as a piece of a pool. */
MPROF_INLINE void memprof_name_object(const volatile void *address, size_t size, const char *name);

/* The bytes of the distinct units that the calling thread has read or written since it began, or
 * since the last reset. 0 unless the workingset analysis is on. */
MPROF_INLINE size_t memprof_working_set(void);

enum memprof_event_kind {
  MEMPROF_EVENT_START,
  MEMPROF_EVENT_STOP,
  MEMPROF_EVENT_WARMUP_START,
  MEMPROF_EVENT_THREADID,
  MEMPROF_EVENT_STATS_EMIT,
  MEMPROF_EVENT_STATS_RESET,
  MEMPROF_EVENT_WARMUP_STOP,
  MEMPROF_EVENT_PROLOG_START,
  MEMPROF_EVENT_PROLOG_STOP,
  MEMPROF_EVENT_EPILOG_START,
  MEMPROF_EVENT_EPILOG_STOP
};

/* An alarm of MEMPROF_CONTROL has fired: a line of control.log. */
struct memprof_event {
  enum memprof_event_kind kind;
  unsigned thread;       /* numbered from 0 in order of first running */
  uintptr_t address;     /* of the code that it was running; 0 for a signal or a timeout */
  uint64_t instructions; /* that it had run */
  int broadcast;         /* whether the event acts on every thread */
};

typedef void memprof_handler(const struct memprof_event *event, void *data);

/* Has a handler called after each later event, once, by the thread that fired it. For a signal or
 * a timeout it is the next thread to run instrumented code. A handler may call any function, but
 * must return; its thread fires no alarm meanwhile. Returns 0 if it will not be called, because
 * the program runs without the runtime or already has 16 handlers. */
MPROF_INLINE int memprof_on_event(memprof_handler *handler, void *data);

/* ---- The rest is not for users. */

/* Programs carry these numbers, so new ones go at the end. */
enum mprof_operation {
  MPROF_START,
  MPROF_STOP,
  MPROF_START_THREAD,
  MPROF_STOP_THREAD,
  MPROF_RESET,
  MPROF_DUMP,
  MPROF_MARK,
  MPROF_REGION_BEGIN,
  MPROF_REGION_END,
  MPROF_NAME_OBJECT,
  MPROF_WORKING_SET,
  MPROF_ON_EVENT,
  MPROF_WARM,
  MPROF_WARM_THREAD
};

typedef size_t mprof_api_function(enum mprof_operation operation, const char *name,
                                  const volatile void *address, uint64_t number,
                                  memprof_handler *handler);

/* The runtime sets this, and the pass knows the calls through it. */
extern __attribute__((__weak__, __visibility__("hidden"))) mprof_api_function *mprof_api;
mprof_api_function *mprof_api; /* NOLINT(misc-definitions-in-headers): it is weak */

#if defined(__cplusplus) && __cplusplus >= 201103L
#define MPROF_NULL nullptr
#else
#define MPROF_NULL 0
#endif
#define MPROF_CALL(operation, name, address, number, handler)                                      \
  (mprof_api ? mprof_api(operation, name, address, number, handler) : 0)
#define MPROF_TELL(operation, name, number)                                                        \
  (void)MPROF_CALL(operation, name, MPROF_NULL, number, MPROF_NULL)

MPROF_INLINE void memprof_start(void) { MPROF_TELL(MPROF_START, MPROF_NULL, 0); }
MPROF_INLINE void memprof_stop(void) { MPROF_TELL(MPROF_STOP, MPROF_NULL, 0); }
MPROF_INLINE void memprof_start_thread(void) { MPROF_TELL(MPROF_START_THREAD, MPROF_NULL, 0); }
MPROF_INLINE void memprof_stop_thread(void) { MPROF_TELL(MPROF_STOP_THREAD, MPROF_NULL, 0); }
MPROF_INLINE void memprof_warm(void) { MPROF_TELL(MPROF_WARM, MPROF_NULL, 0); }
MPROF_INLINE void memprof_warm_thread(void) { MPROF_TELL(MPROF_WARM_THREAD, MPROF_NULL, 0); }
MPROF_INLINE void memprof_reset(void) { MPROF_TELL(MPROF_RESET, MPROF_NULL, 0); }
MPROF_INLINE void memprof_dump(const char *label) { MPROF_TELL(MPROF_DUMP, label, 0); }
MPROF_INLINE void memprof_mark(uint64_t mark) { MPROF_TELL(MPROF_MARK, MPROF_NULL, mark); }
MPROF_INLINE void memprof_region_begin(const char *name) {
  MPROF_TELL(MPROF_REGION_BEGIN, name, 0);
}
MPROF_INLINE void memprof_region_end(void) { MPROF_TELL(MPROF_REGION_END, MPROF_NULL, 0); }

MPROF_INLINE void memprof_name_object(const volatile void *address, size_t size, const char *name) {
  (void)MPROF_CALL(MPROF_NAME_OBJECT, name, address, size, MPROF_NULL);
}

MPROF_INLINE size_t memprof_working_set(void) {
  return MPROF_CALL(MPROF_WORKING_SET, MPROF_NULL, MPROF_NULL, 0, MPROF_NULL);
}

MPROF_INLINE int memprof_on_event(memprof_handler *handler, void *data) {
  return MPROF_CALL(MPROF_ON_EVENT, MPROF_NULL, data, 0, handler) != 0;
}

#undef MPROF_TELL
#undef MPROF_CALL
#undef MPROF_NULL
#undef MPROF_INLINE

#ifdef __cplusplus
}
#endif

#endif
