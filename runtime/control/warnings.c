/* The pass lists each module's functions: those it instrumented, those that were inlined somewhere
 * and those it left out. So a name can be judged even if its function never ran. */
#include "runtime/control/warnings.h"

#include "runtime/control/walkers.h"
#include "runtime/events/analysis.h"
#include "runtime/output/output.h"

#include <inttypes.h>
#include <string.h>

enum list { DEFINED, INLINED, LEFT_OUT };
enum { MOST_SUGGESTIONS = 3 };

/* Walks one list through every module. */
struct names {
  enum list list;
  const struct module *module;
  const char *at;
};

static struct names names_in(enum list list) {
  return (struct names){list, program_modules(), NULL};
}

static bool next_name(struct names *names, struct slice *name) {
  for (; names->module; names->module = names->module->next, names->at = NULL) {
    const struct mprof_module *info = &names->module->info;
    const mprof_string lists[] = {info->defined, info->inlined, info->left_out};
    const char *begin = names->at ? names->at : info->strings + lists[names->list];
    const char *end = strchr(begin, '\n');
    if (end) {
      *name = (struct slice){begin, end};
      names->at = end + 1;
      return true;
    }
  }
  return false;
}

static bool is_listed(enum list list, struct slice pattern) {
  struct names names = names_in(list);
  for (struct slice name; next_name(&names, &name);)
    if (pattern_matches(pattern, name))
      return true;
  return false;
}

/* The lists have no mangled names, but functions that ran do. */
static bool has_run(struct slice pattern) {
  for (const struct function *function = program_functions(); function; function = function->next)
    if (procedure_matches(pattern, function->name, function->language) ||
        pattern_matches(pattern, slice_of(function->linkage_name)))
      return true;
  return false;
}

/* Leaving out the scope, or part of the name, counts as one slip. */
static unsigned unlikeness(struct slice typed, struct slice name) {
  unsigned distance = edit_distance(typed, name);
  const char *colon = memrchr(name.begin, ':', slice_size(name));
  if (colon)
    distance = min_u64(distance, 1 + edit_distance(typed, (struct slice){colon + 1, name.end}));
  if (slice_size(typed) >= 3 &&
      memmem(name.begin, slice_size(name), typed.begin, slice_size(typed)))
    distance = min_u64(distance, 2);
  return distance;
}

struct suggestions {
  struct suggestion {
    struct slice name;
    unsigned distance;
  } best[MOST_SUGGESTIONS + 1];
  size_t count;
};

static void consider(struct suggestions *suggestions, struct slice typed, struct slice name) {
  char buffer[LONGEST_PLAIN_NAME];
  struct slice plain = plain_name(name, buffer);
  unsigned distance = unlikeness(typed, plain);
  if (distance > min_u64(1 + slice_size(typed) / 3, 5))
    return;
  for (size_t i = 0; i < suggestions->count; i++)
    if (pattern_matches(plain, suggestions->best[i].name))
      return;
  size_t at = suggestions->count;
  for (; at > 0 && suggestions->best[at - 1].distance > distance; at--)
    suggestions->best[at] = suggestions->best[at - 1];
  suggestions->best[at] = (struct suggestion){name, distance};
  suggestions->count = min_u64(suggestions->count + 1, MOST_SUGGESTIONS);
}

static void explain_unknown(struct text *text, struct slice typed) {
  char buffer[LONGEST_PLAIN_NAME];
  struct slice plain = plain_name(typed, buffer);
  struct suggestions suggestions = {0};
  for (int list = DEFINED; list <= INLINED; list++) {
    struct names names = names_in(list);
    for (struct slice name; next_name(&names, &name);)
      consider(&suggestions, plain, name);
  }
  text_add(text, " No instrumented function is called ");
  slice_quote(typed, text);
  text_add(text, ".");
  for (size_t i = 0; i < suggestions.count; i++) {
    struct slice name = plain_name(suggestions.best[i].name, buffer);
    text_add(text, i == 0 ? " Similar names: " : ", ");
    text_append(text, name.begin, slice_size(name));
  }
  if (suggestions.count)
    text_add(text, ".");

  for (const struct module *module = program_modules(); module; module = module->next)
    if (module->info.flags & MPROF_MODULE_NO_DEBUG_INFO) {
      text_add(
          text,
          " It may have been inlined, which -g would show; __attribute__((noinline)) keeps it.");
      break;
    }
}

static void say_of(struct text *text, struct slice pattern, const char *predicate) {
  text_add(text, " ");
  slice_quote(pattern, text);
  text_add(text, predicate);
}

static bool has_wildcard(struct slice pattern) {
  return memchr(pattern.begin, '*', slice_size(pattern)) != NULL;
}

/* Appends what is wrong with a function's name, if anything is. A wildcard is bound to match some
 * inlined function, so that is worth saying only if it matches nothing that ran. */
static bool explain_name(struct text *text, struct slice pattern) {
  bool ran = has_run(pattern);
  if (!(ran && has_wildcard(pattern)) && is_listed(INLINED, pattern)) {
    say_of(text, pattern,
           ran ? " was inlined in places, and those calls are not seen." : " was inlined away.");
    text_add(text, " To keep it, mark it __attribute__((noinline)) or compile with -fno-inline.");
  } else if (ran) {
    return false;
  } else if (is_listed(DEFINED, pattern)) {
    say_of(text, pattern, " never ran.");
  } else if (is_listed(LEFT_OUT, pattern)) {
    say_of(text, pattern, " was left out of the instrumentation.");
  } else {
    explain_unknown(text, pattern);
  }
  return true;
}

static void explain_unfired(struct text *text, const struct alarm *alarm) {
  if (alarm_is_on_function(alarm) && slice_is_empty(alarm->function))
    text_add(text, " It needs the address at which an instrumented function starts.");
  else if (alarm->count > 1 && alarm->kind != ALARM_UNIFORM)
    text_format(text, " It occurred fewer than %" PRIu64 " times while it was armed.",
                alarm->count);
  else if (alarm->kind == ALARM_MARK)
    text_format(text, " It waited for memprof_mark(0x%" PRIx64 ").", alarm->value);
  else if (alarm_is_on_function(alarm))
    text_add(text, " The function ran, but not while the alarm was armed in its thread.");
}

static void warn(struct profile *profile, const struct text *text) {
  profile_add_note(profile, (struct note_row){profile_intern(profile, text_string(text)), 0});
  if (settings.quiet) {
    output_print("memprof: ");
    output_print(text_string(text));
    output_print("\n");
  }
}

/* An alarm that waits for an unfired one never had its chance. */
static bool was_held_back(const struct plan *plan, const struct alarm *alarm) {
  const struct chain *chain = &plan->chains[alarm->chain];
  if (alarm > &plan->alarms[chain->first])
    return !walkers_have_fired(alarm - 1);
  return chain->awaited != NO_CHAIN &&
         !walkers_have_fired(&plan->alarms[plan->chains[chain->awaited].end - 1]);
}

static void warn_about_alarm(const struct plan *plan, const struct alarm *alarm,
                             struct profile *profile, struct text *text) {
  bool fired = walkers_have_fired(alarm);
  text_clear(text);
  text_add(text, fired ? "In the alarm " : "An alarm never fired: ");
  slice_quote(alarm->text, text);
  text_add(text, fired ? ":" : ".");
  bool explained = !slice_is_empty(alarm->function) && explain_name(text, alarm->function);
  if (!fired && was_held_back(plan, alarm))
    text_add(text, " An earlier alarm held it back.");
  else if (!fired && !explained)
    explain_unfired(text, alarm);
  if (!fired || explained)
    warn(profile, text);
}

static void warn_about_list(const char *variable, const char *patterns, struct profile *profile,
                            struct text *text) {
  struct slice list = slice_of(patterns);
  for (struct slice pattern; slice_split(&list, ',', &pattern);) {
    text_clear(text);
    text_format(text, "%s:", variable);
    if (!slice_is_empty(pattern) && explain_name(text, pattern))
      warn(profile, text);
  }
}

void warn_about_control(const struct plan *plan, struct profile *profile) {
  struct text text = {0};
  for (size_t i = 0; i < plan->alarm_count; i++)
    warn_about_alarm(plan, &plan->alarms[i], profile, &text);
  warn_about_list("MEMPROF_TOGGLE", settings.toggle, profile, &text);
  warn_about_list("MEMPROF_SKIP", settings.skip, profile, &text);
  text_release(&text);
}
