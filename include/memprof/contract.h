/* The contract between pass and runtime: the state that probes read and write, and the hooks that
 * they call. Not for users: see memprof.h.
 *
 * Instrumented code names no symbol of the runtime. It finds its thread through a link that a
 * constructor fills, and its frame (the counters of one function in one calling context) through
 * a slot that the caller set. docs/architecture.md shows the instruction sequences. */
#ifndef MEMPROF_CONTRACT_H
#define MEMPROF_CONTRACT_H

#include "memprof/tables.h"

#include <stdint.h>

/* Raise this with any change to the files of this folder but memprof.h; a test insists. */
enum { MPROF_CONTRACT_VERSION = 3 };

/* A thread's clock advances by this much for each instruction, as their block begins. Each site
 * takes one of the last ticks of that share, so every access has a time of its own. */
enum { MPROF_TICKS_PER_INSTRUCTION = 16 };

/* A counter that can trap. Instrumented code decrements `countdown` and calls the runtime when it
 * turns negative, so zeroed memory is an armed gate. */
struct mprof_gate {
  int64_t countdown;
  uint64_t kept; /* the runtime's */
};

struct mprof_block_cell {
  struct mprof_gate gate;
  uint64_t stamp; /* the clock when the block last ran */
};

/* A loop that ends with trips + 1 outside these bounds calls the runtime. */
struct mprof_trip_cell {
  uint64_t low, high;
  int64_t unsampled; /* if it is the outermost of a nest, the entries to go before its hook */
};

struct mprof_edge {
  const void *callee; /* a function's handle */
  void *frame;
  struct mprof_gate gate;
};

/* A call is timed when decrementing `countdown` makes it negative. */
struct mprof_timing {
  int32_t countdown;
  uint32_t timed;  /* the runtime's: how many calls the samples stand for, */
  uint64_t cycles; /* and the time of those */
};

/* The first two come back to back, which shows how long the hook itself takes. */
enum mprof_timing_step { MPROF_TIMING_PREPARE, MPROF_TIMING_START, MPROF_TIMING_STOP };

/* Where a call site keeps its latest callee. */
struct mprof_slot {
  struct mprof_edge *edge;
  struct mprof_slot *home; /* what the callee restores on return; itself but for a tail call */
  void *owner;             /* the runtime's */
  struct mprof_timing timing;
};

/* A frame pointer points at a function's block cells. Its trip cells follow, then its slots. */

/* Addresses whose accesses the runtime need not hear of. An access lies among them if its address
 * less `low`, without sign, is below the limit for its size. So zeroed memory holds none. */
struct mprof_pane {
  uint64_t low, limit_of_1, limit_of_8;
};

enum {
  MPROF_WINDOW_SIZE = 64,
  MPROF_WINDOW_COUNT = 2048,
  /* The order of two accesses can be told from their stamps if they are nearly this far apart. */
  MPROF_STAMPED_DISTANCE = 4096,
};

/* A thread's windows lie just below it, where short displacements reach both. An access looks only
 * at one: that whose last byte has the offset `address | window_selector` from the thread. */
struct mprof_window {
  struct mprof_pane panes[2]; /* for loads, then for stores */
  uint64_t load_limit_of_4;
  uint64_t stamp; /* about the clock, when an access last passed without a trap */
};

/* A hook takes the thread, the frame, the clock, a word and an address, in the registers that
 * pass/x86/RarePath.h names. It may change the flags and the last two. */
enum mprof_hook {
  MPROF_HOOK_LOAD,    /* an access word; the access's address */
  MPROF_HOOK_STORE,   /* likewise */
  MPROF_HOOK_SITE,    /* a site word; the address, for whatever has no inline test */
  MPROF_HOOK_STACK,   /* a site word; the address of a stack variable whose life begins */
  MPROF_HOOK_BLOCK,   /* a block */
  MPROF_HOOK_TRIPS,   /* a loop; its trips + 1 */
  MPROF_HOOK_RELEASE, /* an mprof_release: another thread may now see our work */
  MPROF_HOOK_SYNC,    /* an mprof_sync; an argument of the call */
  MPROF_HOOK_FRAME,   /* 1 on entry, 0 on return; an address in the simulated stack */
  MPROF_HOOK_TIMING,  /* an mprof_timing_step; the offset of a struct mprof_timing in the frame */
  /* No rare path calls the rest. */
  MPROF_HOOK_STREAMS, /* nothing; a struct mprof_streams, whose loop has ended */
  MPROF_HOOK_HINT,    /* a hint; its address */
  MPROF_HOOK_NEST,    /* a nest's first part << 32 | its loop; an array of its inputs */
  /* An ordinary C function of a frame, the call's first site, and a struct mprof_library_call. */
  MPROF_HOOK_LIBRARY,
  MPROF_HOOK_COUNT
};

/* What follows a release: an atomic store, or a call that may also start a thread. */
enum mprof_release { MPROF_RELEASE_ATOMIC, MPROF_RELEASE_CALL };

/* What a thread is about to do, or has just done, that orders it with others. */
enum mprof_sync {
  MPROF_SYNC_NOTHING,
  MPROF_SYNC_CREATING,
  MPROF_SYNC_CREATED,        /* the argument points at the new thread's pthread_t */
  MPROF_SYNC_JOINING,        /* the argument is a pthread_t */
  MPROF_SYNC_JOINING_OBJECT, /* it points at one */
  MPROF_SYNC_JOINED,
  MPROF_SYNC_ARRIVING, /* at the barrier that the argument names */
  MPROF_SYNC_RELEASED, /* from it */
  MPROF_SYNC_FORKING_TEAM,
  MPROF_SYNC_JOINED_TEAM,
  MPROF_SYNC_ENTERED_REGION, /* these two are in the body of an OpenMP region */
  MPROF_SYNC_LEAVING_REGION,
  MPROF_SYNC_LOCKED, /* the argument names the lock */
  MPROF_SYNC_UNLOCKING,
  MPROF_SYNC_WAITING, /* for a condition, and so without its lock */
};

enum {
  /* An access word is site << 8 | size << 1 | is_store. */
  MPROF_ACCESS_SITE_SHIFT = 8,
  MPROF_ACCESS_SIZE_SHIFT = 1,
  MPROF_LARGEST_INLINE_ACCESS = 64,
  /* A site word is size << 23 | site. */
  MPROF_SITE_BITS = 23,
};

enum { MPROF_MOST_STREAMS = 64 };

/* A whole entry of a one-block loop in which each site steps by a constant. */
struct mprof_streams {
  void *frame;
  uint64_t block, clock; /* as the loop begins */
  uint64_t trips;
  struct mprof_stream {
    uint64_t address;
    int64_t stride;
  } sites[];
};

enum { MPROF_LIBRARY_ARGUMENTS = 16 };

struct mprof_library_call {
  uint64_t kept[3];  /* the runtime's, from before the call until after it */
  uint32_t row;      /* of library.def */
  uint32_t returned; /* 0 before the call */
  uint64_t result;
  uint64_t arguments[MPROF_LIBRARY_ARGUMENTS];
};

/* What probes use most comes first, within reach of a displacement of one byte. */
struct mprof_thread {
  uint64_t window_selector;
  struct mprof_slot *slot; /* of the call in progress */
  uint64_t clock;          /* kept in a register between calls */
  uint64_t stack;          /* the simulated stack pointer, below the caller's frame */
  uint64_t deadline;       /* loops, entries and returns trap once the clock reaches it */
  uint64_t line_size;      /* a short copy that crosses a line is two accesses, and so traps */
  void (*hooks[MPROF_HOOK_COUNT])(void);
  uint64_t wants_stack_allocations, wants_releases, wants_syncs;
  void *api_frame; /* the caller of our API, which may be given another frame to go on in */
  struct mprof_streams *unprobed_loop; /* that is running without probes; its hook clears this */
};

/* One for each executable or shared library. */
struct mprof_link {
  intptr_t thread_offset; /* of a struct mprof_thread * from the thread pointer; 0 if unattached */
  /* Like a hook. Takes this link for a thread, a struct mprof_function and its code's address.
   * Gives back the thread, the frame and, for a word, the slot to restore on return. */
  void (*enter)(void);
  void (*enter_idle)(void); /* the loader's own, for code that cannot be profiled */
  void *const *redirects;   /* the runtime's versions of the functions in redirects.def */
  uint64_t early_calls;     /* made while unattached, and so not seen */
};

/* The one function that instrumented code looks up. Each module's constructor calls it, with the
 * arguments that the C library passed. `api` is where memprof.h looks for the runtime. */
void mprof_attach(struct mprof_module *module, struct mprof_link *link, void **api, int argc,
                  char **argv);

#endif
