/* The part of the contract that never changes while a program runs: the tables that describe each
 * function and module. Every field of a row is 32 bits wide, so that none needs a relocation. */
#ifndef MEMPROF_TABLES_H
#define MEMPROF_TABLES_H

#include "memprof/nests.h"

#include <stdint.h>

/* An absent index into one of a function's tables. */
#define MPROF_NONE UINT32_MAX

/* An offset into the module's strings; 0 is the empty string. */
typedef uint32_t mprof_string;

struct mprof_place {
  mprof_string file;
  uint32_t line, column;
  mprof_string function; /* as written in the source, so possibly an inlined one */
  uint32_t inlined_at;   /* an earlier place, or MPROF_NONE */
  uint32_t source_loop;  /* in optimised code, the innermost around it; or MPROF_NONE */
};

enum mprof_block_flag {
  MPROF_BLOCK_HEADER = 1 << 0,      /* begins a pass through its loop */
  MPROF_BLOCK_LEAVES_LOOP = 1 << 1, /* may follow a block of a loop that it is not in */
  MPROF_BLOCK_RESUMES = 1 << 2,     /* follows a call, or is a landing pad */
  MPROF_BLOCK_RETURNS = 1 << 3,
  MPROF_BLOCK_TAIL_CALLS = 1 << 4,
  MPROF_BLOCK_AFTER_SETJMP = 1 << 5,
  MPROF_BLOCK_COUNTS_ENTRIES = 1 << 6, /* is a loop's `entry`, or a source loop's `witness` */
};

/* A stretch that runs whole: a basic block, cut after each call. Block 0 is the entry. */
struct mprof_block {
  uint32_t flags;
  uint32_t loop; /* the innermost, or MPROF_NONE */
  uint32_t place;
  uint32_t instructions;
  uint32_t first_site, site_count;
  uint32_t first_span, span_count;
  uint32_t first_share, share_count;
};

/* Machine code of a block, from the function's address, as it is without instrumentation. */
struct mprof_span {
  uint32_t offset, size;
};

/* What one source position contributes to a block. */
struct mprof_share {
  uint32_t place, instructions, flops;
  uint32_t reads, writes; /* the compiler's own, which no site makes: spills, pushes and the like */
};

enum mprof_site_kind {
  MPROF_SITE_LOAD,
  MPROF_SITE_STORE,
  MPROF_SITE_STACK_ALLOCATE, /* a stack variable's lifetime starts */
};

enum mprof_site_flag {
  MPROF_SITE_RANGE = 1 << 0,   /* one access for each line that it covers */
  MPROF_SITE_DYNAMIC = 1 << 1, /* counted as it runs, not once for each run of its block */
  MPROF_SITE_ATOMIC = 1 << 2,
  MPROF_SITE_VOLATILE = 1 << 3,
  MPROF_SITE_CHASES = 1 << 4, /* its address comes from a load of the previous iteration */
  /* The hook's address is that of an array, as long as its size, with 0 for an inactive lane. */
  MPROF_SITE_LANES = 1 << 5,
  MPROF_SITE_FS = 1 << 6, /* the address is an offset into a segment */
  MPROF_SITE_GS = 1 << 7,
  MPROF_SITE_STEPS = 1 << 8, /* stores the next value of its loop's counter */
  MPROF_SITE_THREAD_LOCAL = 1 << 9,
  MPROF_SITE_ERRNO = 1 << 10,
  /* The rest say what the optimiser has done. */
  MPROF_SITE_UNPLACED = 1 << 11,    /* no access of the source is known to be its original */
  MPROF_SITE_SPECULATIVE = 1 << 12, /* it may touch bytes that the source does not */
  MPROF_SITE_REWORKED = 1 << 13,    /* it was half of a reduction, but no longer looks like one */
  /* These two help to name data that has no owner, or lies in raw storage. */
  MPROF_SITE_GLOBAL = 1 << 14, /* its variable is a global or thread-local one */
  MPROF_SITE_TYPED = 1 << 15,  /* its variable is known to be of more than bytes */
};

enum mprof_operator {
  MPROF_OPERATOR_NONE,
  MPROF_OPERATOR_ADD,
  MPROF_OPERATOR_MULTIPLY,
  MPROF_OPERATOR_AND,
  MPROF_OPERATOR_OR,
  MPROF_OPERATOR_XOR,
  MPROF_OPERATOR_LOGICAL_AND,
  MPROF_OPERATOR_LOGICAL_OR,
  MPROF_OPERATOR_MIN,
  MPROF_OPERATOR_MAX,
  MPROF_OPERATOR_UNSIGNED_MIN,
  MPROF_OPERATOR_UNSIGNED_MAX,
  MPROF_OPERATOR_COUNT
};

/* One way in which one instruction touches memory. A call listed in library.def has two sites:
 * one for what it reads, then one for what it writes or allocates. */
struct mprof_site {
  uint32_t kind, flags;
  uint32_t block, place;
  uint32_t size;          /* 0 if only known at run time */
  mprof_string variable;  /* the name through which it reaches the data, or that receives a block */
  mprof_string structure; /* the name of the struct that it reaches into or copies, if any */
  uint32_t field;         /* of the struct that it reaches into, or MPROF_NONE */
  uint32_t reduction;     /* the mprof_operator, if it is half of `x op= y` and nothing more */
  uint32_t origin;        /* or MPROF_NONE */
  /* In optimised code, a bit for each source loop around it, the outermost first: the pass knows
   * all that this loop carries between the site and others that use the same variable. */
  uint32_t settled;
};

enum mprof_hint_kind {
  MPROF_HINT_PREFETCH,
  MPROF_HINT_FLUSH,
  MPROF_HINT_STREAMED, /* follows a non-temporal store, with the address of its last byte */
};

/* An instruction that moves a line into the caches or out of them. */
struct mprof_hint {
  uint32_t kind, block, place;
};

enum mprof_origin_kind { MPROF_ORIGIN_LOCAL, MPROF_ORIGIN_GLOBAL, MPROF_ORIGIN_POINTER };

/* The variable that an address lies in, or the pointer that it is computed from. */
struct mprof_origin {
  uint32_t kind;
  mprof_string name;
  uint32_t parameter;      /* which of the function's that pointer is, or MPROF_NONE */
  uint32_t call, argument; /* where the address is passed; MPROF_NONE for a site's */
};

/* A struct's fields lie together, in order of offset. */
struct mprof_field {
  mprof_string type, name;
  uint32_t type_size, offset, size;
  uint32_t is_inherited;
};

enum mprof_call_flag {
  MPROF_CALL_MODELLED = 1 << 0,  /* listed in library.def, or part of our API */
  MPROF_CALL_NO_MEMORY = 1 << 1, /* the callee touches none of the program's data */
  MPROF_CALL_READ_ONLY = 1 << 2,
  MPROF_CALL_ASSEMBLY = 1 << 3, /* inline assembly that may touch memory */
  MPROF_CALL_INSPECTS = 1 << 4, /* reads only what nothing but other unseen calls write */
  MPROF_CALL_CHASES = 1 << 5,   /* is passed an address that would be MPROF_SITE_CHASES */
  MPROF_CALL_LINKED = 1 << 6, /* goes through a stub, unless the linker finds the callee at hand */
  MPROF_CALL_TIMED = 1 << 7,  /* may leave instrumented code, other than for the kernel */
};

/* What a block or a global holds. Beyond MPROF_STORAGE_BYTES, the excess is the size of a header
 * that the bytes follow. */
enum mprof_storage { MPROF_STORAGE_TYPED, MPROF_STORAGE_VOID, MPROF_STORAGE_BYTES };

enum mprof_receiver_role {
  MPROF_RECEIVER_KEEPS,
  MPROF_RECEIVER_HANDS_ON, /* to its caller; any variable serves if the caller has none */
  MPROF_RECEIVER_FILLS,    /* the variable is a member of an object that it makes for its caller */
};

/* What a function does with any block that one of its calls allocates. */
struct mprof_receiver {
  uint32_t role;
  mprof_string variable; /* may be empty */
  uint32_t storage;
  uint32_t place; /* the call's, or one that it was inlined at if that is a wrapper's */
};

/* A call is the last thing in its block. */
struct mprof_call {
  uint32_t flags;
  uint32_t block, place;
  mprof_string callee; /* empty for a call through a pointer */
  uint32_t model;      /* its row of library.def, or MPROF_NONE */
  struct mprof_receiver receiver;
};

enum mprof_loop_flag {
  MPROF_LOOP_RESHAPED = 1 << 0,  /* vectorised or unrolled: an iteration is not the source's */
  MPROF_LOOP_MERGED = 1 << 1,    /* the optimiser may have hidden a dependence */
  MPROF_LOOP_CONTINUES = 1 << 2, /* goes on with an entry that an earlier copy may have begun */
};

/* A loop of the compiled code. It comes after its parent. */
struct mprof_loop {
  uint32_t flags;
  uint32_t parent; /* or MPROF_NONE */
  uint32_t place;
  uint32_t preheader, body;    /* blocks that run once for each entry, and for each iteration */
  uint32_t source;             /* the source loop that it is a copy of, or MPROF_NONE */
  uint32_t entry;              /* a block that runs once for each entry of that source loop */
  uint32_t iterations_in_pass; /* at least so many of the source's in each of its own */
};

enum mprof_source_loop_flag {
  MPROF_SOURCE_THREADED = 1 << 0,     /* OpenMP already shares it out */
  MPROF_SOURCE_TAKES_CHUNKS = 1 << 1, /* clang made it, around a threaded one */
  MPROF_SOURCE_OPTIMISED = 1 << 2,
  MPROF_SOURCE_GONE = 1 << 3,      /* no copy is left: it was unrolled, or replaced */
  MPROF_SOURCE_DECIDED = 1 << 4,   /* its scalars describe every dependence that it can carry */
  MPROF_SOURCE_AMBIGUOUS = 1 << 5, /* its copies cannot be told from another's of the same macro */
  MPROF_SOURCE_IMPLICIT = 1 << 6,  /* the compiler made it, for an operation on whole arrays */
};

enum mprof_dependence_kind { MPROF_DEPENDENCE_RAW, MPROF_DEPENDENCE_WAR, MPROF_DEPENDENCE_WAW };

/* One that a loop carries whenever it runs more than `distance` iterations. */
struct mprof_dependence {
  uint32_t kind;
  mprof_string variable;
  uint32_t source, sink; /* places */
  uint32_t distance;     /* 0 if there is none */
};

/* A loop as it was written, in one place to which it was inlined. It comes after its parent. */
struct mprof_source_loop {
  uint32_t flags;
  uint32_t parent; /* or MPROF_NONE */
  uint32_t place;
  uint32_t witness;      /* if no copy of it is left, a block that shows that it may have run; or
                            MPROF_NONE */
  mprof_string obstacle; /* why it can take no OpenMP directive; empty if it can */
  uint32_t first_scalar, scalar_count;
  struct mprof_dependence dependence; /* proved when compiling */
};

enum mprof_scalar_kind {
  MPROF_SCALAR_INDUCTION,
  MPROF_SCALAR_REDUCTION,
  MPROF_SCALAR_RECURRENCE,
  MPROF_SCALAR_PRIVATE,      /* declared outside the loop, and written before it is read */
  MPROF_SCALAR_LAST_PRIVATE, /* likewise, and used afterwards */
  MPROF_SCALAR_OBJECT,       /* data in memory that the loop uses, whose part the run will show */
  MPROF_SCALAR_EXIT,         /* not a variable: where the loop can be left early */
};

enum mprof_scalar_flag {
  MPROF_SCALAR_POINTER = 1 << 0,
  MPROF_SCALAR_AGGREGATE = 1 << 1, /* an array or a struct */
  MPROF_SCALAR_NUMBERS = 1 << 2,   /* it is a number, an array of them, or a pointer to those */
  MPROF_SCALAR_UNSIGNED = 1 << 3,
  MPROF_SCALAR_COPIED_IN = 1 << 4,        /* an iteration may read its first value */
  MPROF_SCALAR_IN_MEMORY = 1 << 5,        /* as written; the name may be that of a pointer to it */
  MPROF_SCALAR_USED_OUTSIDE = 1 << 6,     /* of an object: code beyond the loop may use it */
  MPROF_SCALAR_NOT_ONLY_REDUCED = 1 << 7, /* of an object: some access is no half of a reduction */
};

/* A variable of a source loop. */
struct mprof_scalar {
  uint32_t kind, reduction, flags;
  mprof_string name;
  uint32_t place;
  mprof_string syntax; /* an induction's whole clause; else its name in one, if any can take it */
  uint32_t size;       /* of a copy; UINT32_MAX if unknown */
  uint32_t block;      /* of an exit that counts only if it was taken, or MPROF_NONE */
};

/* clang-format off */
#define MPROF_TABLES(TABLE)                                                                        \
  TABLE(place) TABLE(block) TABLE(span) TABLE(share) TABLE(site) TABLE(field) TABLE(call)          \
  TABLE(loop) TABLE(source_loop) TABLE(scalar) TABLE(origin) TABLE(part) TABLE(term) TABLE(hint)
/* clang-format on */

/* A row of support/languages.c. C includes C++. */
enum mprof_language {
  MPROF_LANGUAGE_C,
  MPROF_LANGUAGE_FORTRAN,
  MPROF_LANGUAGE_RUST,
  MPROF_LANGUAGE_COUNT
};

/* The tables follow this header in the order of MPROF_TABLES. Place 0 is the function's own.
 *
 * In an object they are packed, as unsigned LEB128 numbers. The header and each row begin with a
 * bit for each word that differs from the table's previous row, or from 0. Those differences
 * follow, each doubled, and inverted if it is negative. */
struct mprof_tables {
  mprof_string name, linkage_name;
  uint32_t code_offset; /* from the module's code, as that is without instrumentation */
  uint32_t language;
#define MPROF_COUNT(table) uint32_t table##_count;
  MPROF_TABLES(MPROF_COUNT)
#undef MPROF_COUNT
};

enum mprof_module_flag {
  MPROF_MODULE_SOURCE_VIEW = 1 << 0,
  MPROF_MODULE_NO_DEBUG_INFO = 1 << 1,
  MPROF_MODULE_BEFORE_LTO = 1 << 2,
  MPROF_MODULE_ESTIMATED_CODE = 1 << 3, /* the uninstrumented copy did not compile */
};

/* In an object its strings are packed, since the names of C++ templates repeat each other at
 * length. Unsigned LEB128 numbers give, in turn: a count of bytes, which follow it; a count of
 * bytes to copy from earlier ones; and how far back those begin. */
struct mprof_module {
  uint32_t version; /* first in every version of the contract */
  uint32_t flags;
  void *handle; /* the runtime's; null again after the library is reloaded */
  const char *strings;
  uint32_t strings_size, packed_size;
  mprof_string source;
  /* Lists of names, each name ended by a newline. */
  mprof_string defined, inlined, left_out;
  mprof_string globals;      /* a line for each: symbol, name, file, line, storage and offset */
  uint32_t longest_function; /* in instructions */
  uint32_t code_size;        /* without instrumentation */
};

struct mprof_function {
  void *handle; /* likewise */
  struct mprof_module *module;
  const uint8_t *tables; /* packed */
  uint64_t tables_size;
};

#endif
