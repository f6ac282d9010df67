#include "runtime/process/family.h"

#include "arch/x86_64/system_call.h"
#include "runtime/output/folder.h"
#include "runtime/output/output.h"

#include <stdatomic.h>
#include <sys/mman.h>

static long first_pid;
static atomic_ulong own_count, *children = &own_count; /* shared, to count grandchildren too */

void family_start(void) {
  first_pid = system_call(SYS_getpid);
  long page = system_map(sizeof *children, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
  if (page >= 0)
    children = (atomic_ulong *)page;
}

void family_expect_child(void) { ++*children; }

bool family_is_first(void) { return system_call(SYS_getpid) == first_pid; }

void family_print_rest(void) {
  unsigned long count = *children;
  if (!count)
    return;
  struct text line = {0};
  text_format(&line, "memprof: the program forked %lu %s; any other profiles are beside ", count,
              count == 1 ? "child" : "children");
  folder_describe(&line);
  text_add(&line, "; `memprof merge` adds profiles up\n");
  output_print(text_string(&line));
  text_release(&line);
}
