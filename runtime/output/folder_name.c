#include "runtime/output/folder_name.h"

#include "arch/x86_64/system_call.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const char *const rank_variables[] = {
    "OMPI_COMM_WORLD_RANK", "PMI_RANK",    "PMIX_RANK",
    "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "SLURM_PROCID",
};

static long rank = NO_RANK;
static struct utsname system_names;

long mpi_rank(void) { return rank; }
const char *host_name(void) { return system_names.nodename; }

static long number_in(const char *variable) {
  const char *digits = getenv(variable);
  if (!digits || !*digits || digits[strspn(digits, "0123456789")])
    return NO_RANK;
  return strtol(digits, NULL, 10);
}

static long find_rank(void) {
  for (size_t index = 0; index < COUNT_OF(rank_variables); index++) {
    /* Slurm also sets it for a batch script or an interactive shell, which is no parallel job. */
    if (!strcmp(rank_variables[index], "SLURM_PROCID") && number_in("SLURM_STEP_NUM_TASKS") < 2)
      continue;
    long found = number_in(rank_variables[index]);
    if (found != NO_RANK)
      return found;
  }
  return NO_RANK;
}

static bool is_rank_variable(const char *variable) {
  for (size_t index = 0; index < COUNT_OF(rank_variables); index++)
    if (!strcmp(variable, rank_variables[index]))
      return true;
  return false;
}

/* Fills in the {VAR} at *pattern, and steps over it. */
static const char *add_variable(struct text *out, const char **pattern, bool *has_rank) {
  const char *end = strchr(*pattern, '}');
  if (**pattern != '{' || !end || end == *pattern + 1)
    return "%q must be followed by {VARIABLE}";
  struct text variable = {0};
  text_append(&variable, *pattern + 1, (size_t)(end - *pattern - 1));
  const char *value = getenv(text_string(&variable));
  *has_rank |= is_rank_variable(text_string(&variable));
  text_release(&variable);
  *pattern = end + 1;
  if (!value || !*value)
    return "the variable in %q{...} is not set";
  text_add(out, value);
  return NULL;
}

const char *folder_name_read(struct folder_name *name, const char *pattern) {
  system_call(SYS_uname, &system_names);
  rank = find_rank();
  struct text *out = &name->pieces;
  bool has_host = false, has_rank = false;
  while (*pattern) {
    if (*pattern++ != '%') {
      text_append(out, pattern - 1, 1);
      continue;
    }
    switch (*pattern++) {
    case 'p':
      text_append(out, "", 1);
      name->has_pid = true;
      break;
    case 'h':
      text_add(out, host_name());
      has_host = true;
      break;
    case 'r':
      text_format(out, "%ld", rank == NO_RANK ? 0 : rank);
      has_rank = true;
      break;
    case 'q': {
      const char *problem = add_variable(out, &pattern, &has_rank);
      if (problem)
        return problem;
      break;
    }
    case '%':
      text_add(out, "%");
      break;
    default:
      return "expected a folder's name, with any of %p, %h, %r, %q{VARIABLE} and %%";
    }
  }
  /* A suffix must lengthen the name, not lead into the folder. */
  while (text_size(out) > 1 && text_string(out)[text_size(out) - 1] == '/')
    out->bytes.count--;
  if (rank != NO_RANK && !has_rank && !(has_host && name->has_pid))
    text_format(out, ".rank%ld", rank);
  return out->truncated ? "out of memory" : NULL;
}

void folder_name_write(struct text *out, const struct folder_name *name, long pid) {
  const char *pieces = text_string(&name->pieces);
  for (size_t index = 0; index < text_size(&name->pieces); index++)
    if (pieces[index])
      text_append(out, pieces + index, 1);
    else
      text_format(out, "%ld", pid);
}
