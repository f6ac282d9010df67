/* Reads the grammar of docs/control.md. Every refusal points at the word that caused it. */
#include "runtime/control/plan.h"

#include "settings/settings.h"

#include <signal.h>
#include <string.h>

#define EVENTS                                                                                     \
  "start, stop, warmup-, prolog- or epilog-start or -stop, precond, threadid, stats-emit or "      \
  "stats-reset"
#define KINDS "icount, enter_func, exit_func, address, ssc, signal or timeout"

struct parser {
  struct plan *plan;
  struct slice whole;
  struct text *messages;
  struct slice fields;  /* what is left of the current item */
  const char *item_end; /* where a missing field should have been */
};

/* `problem` is said of the word, unless that is missing. */
static bool refuse(const struct parser *parser, struct slice word, const char *problem,
                   const char *form) {
  settings_refuse(parser->messages, "MEMPROF_CONTROL", parser->whole);
  text_format(parser->messages, "column %td: ", word.begin - parser->whole.begin + 1);
  if (!slice_is_empty(word)) {
    slice_quote(word, parser->messages);
    text_format(parser->messages, " %s; ", problem);
  }
  text_format(parser->messages, "expected %s\n", form);
  return false;
}

static bool expected(const struct parser *parser, struct slice word, const char *form) {
  return refuse(parser, word, "cannot be used", form);
}

static struct slice next_field(struct parser *parser) {
  struct slice field = {parser->item_end, parser->item_end};
  slice_split(&parser->fields, ':', &field);
  return field;
}

static bool has_field(const struct parser *parser) { return parser->fields.begin != NULL; }

static bool end_item(struct parser *parser) {
  return !has_field(parser) || expected(parser, next_field(parser), "\",\" or \";\"");
}

static bool is_hexadecimal(struct slice word) { return slice_take(&word, "0x"); }

static bool to_number(struct slice word, uint64_t *number) {
  return is_hexadecimal(word) ? slice_to_hexadecimal(word, number) : slice_to_size(word, number);
}

static bool to_count(struct slice word, uint64_t *count) {
  return to_number(word, count) && *count > 0;
}

/* Faults are left out: the program could not go on after one. */
static bool to_signal(struct slice word, uint64_t *number) {
#define SIGNAL(name)                                                                               \
  { #name, SIG##name }
  static const struct {
    const char *name;
    unsigned number;
  } signals[] = {SIGNAL(HUP),  SIGNAL(INT),    SIGNAL(QUIT), SIGNAL(USR1),  SIGNAL(USR2),
                 SIGNAL(PIPE), SIGNAL(ALRM),   SIGNAL(TERM), SIGNAL(CHLD),  SIGNAL(CONT),
                 SIGNAL(TSTP), SIGNAL(TTIN),   SIGNAL(TTOU), SIGNAL(URG),   SIGNAL(XCPU),
                 SIGNAL(XFSZ), SIGNAL(VTALRM), SIGNAL(PROF), SIGNAL(WINCH), SIGNAL(IO),
                 SIGNAL(PWR)};
#undef SIGNAL
  bool numbered = slice_to_decimal(word, number);
  slice_take(&word, "SIG");
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    if (numbered ? *number == signals[i].number : slice_is(word, signals[i].name)) {
      *number = signals[i].number;
      return true;
    }

  uint64_t offset = 0;
  bool from_top = slice_take(&word, "RTMAX");
  if (from_top || slice_take(&word, "RTMIN")) {
    numbered = slice_is_empty(word) ||
               (slice_take(&word, from_top ? "-" : "+") && slice_to_decimal(word, &offset));
    offset = min_u64(offset, NSIG);
    *number = from_top ? SIGRTMAX - offset : SIGRTMIN + offset;
  }
  return numbered && *number >= (uint64_t)SIGRTMIN && *number <= (uint64_t)SIGRTMAX;
}

static bool to_nanoseconds(struct slice word, uint64_t *nanoseconds) {
  static const struct {
    const char *name;
    uint64_t milliseconds;
  } units[] = {{"", 1000}, {"ms", 1}, {"s", 1000}, {"m", 60000}, {"min", 60000}, {"h", 3600000}};
  struct slice number = slice_take_number(&word);
  for (size_t i = 0; i < COUNT_OF(units); i++)
    if (slice_is(word, units[i].name))
      return slice_to_scaled(number, units[i].milliseconds * 1000000, nanoseconds) &&
             *nanoseconds > 0;
  return false;
}

static bool read_function(struct parser *parser, struct alarm *alarm, struct slice value) {
  const char *plus = memrchr(value.begin, '+', slice_size(value));
  if (plus && plus != value.begin && is_hexadecimal((struct slice){plus + 1, value.end})) {
    alarm->image = (struct slice){value.begin, plus};
    value.begin = plus + 1;
  }
  if (is_hexadecimal(value) ? slice_to_hexadecimal(value, &alarm->value)
                            : !slice_is_empty(alarm->function = value))
    return true;
  return expected(parser, value, "a function's name, its 0x address, or IMAGE+0x offset");
}

static bool read_kind(struct parser *parser, struct alarm *alarm) {
  struct slice kind = next_field(parser);
  struct slice value = next_field(parser);
  if (slice_is(kind, "icount")) {
    alarm->kind = ALARM_ICOUNT;
    return to_number(value, &alarm->value) || expected(parser, value, "a number of instructions");
  }
  if (slice_is(kind, "enter_func") || slice_is(kind, "address") || slice_is(kind, "exit_func")) {
    alarm->kind = slice_is(kind, "exit_func") ? ALARM_EXIT : ALARM_ENTER;
    return read_function(parser, alarm, value);
  }
  if (slice_is(kind, "ssc")) {
    alarm->kind = ALARM_MARK;
    return slice_to_hexadecimal(value, &alarm->value) ||
           expected(parser, value, "the argument of memprof_mark in hexadecimal");
  }
  if (slice_is(kind, "signal")) {
    alarm->kind = ALARM_SIGNAL;
    return to_signal(value, &alarm->value) ||
           expected(parser, value, "a signal that can be caught and is no fault, such as USR1");
  }
  if (slice_is(kind, "timeout")) {
    alarm->kind = ALARM_TIMEOUT;
    return to_nanoseconds(value, &alarm->value) ||
           expected(parser, value, "a time above 0, such as 30, 2.5s, 100ms, 5min or 1h");
  }
  struct slice rest = kind;
  if (slice_is(kind, "itext") || slice_is(kind, "int3") || slice_take(&rest, "isa_"))
    return refuse(parser, kind, "is a Pin alarm on machine code, which memprof does not see",
                  KINDS);
  return refuse(parser, kind, "is not a kind of alarm", KINDS);
}

static bool to_thread(struct slice word, uint64_t *thread) {
  return slice_take(&word, "tid") && slice_to_decimal(word, thread) && *thread <= UINT32_MAX;
}

static bool read_modifiers(struct parser *parser, struct alarm *alarm) {
  while (has_field(parser)) {
    struct slice word = next_field(parser);
    struct slice number = word;
    bool usable = false;
    if (slice_take(&number, "count"))
      usable = to_count(number, &alarm->count);
    else if (slice_is(word, "bcast"))
      usable = alarm->broadcast = true;
    else
      usable = to_thread(word, &alarm->thread);
    if (!usable)
      return expected(parser, word, "countN with N from 1, tidN or bcast");
  }
  if (alarm_is_external(alarm) && alarm->thread == ANY_THREAD)
    alarm->broadcast = true;
  /* The Nth occurrence of a span is one longer span. */
  if (alarm->kind == ALARM_ICOUNT || alarm->kind == ALARM_TIMEOUT) {
    if (__builtin_mul_overflow(alarm->value, alarm->count, &alarm->value))
      alarm->value = UINT64_MAX;
    alarm->count = 1;
  }
  return true;
}

static bool read_uniform(struct parser *parser, struct alarm *alarm) {
  const char *form = "uniform:PERIOD:LENGTH:COUNT, each from 1";
  uint64_t *numbers[] = {&alarm->value, &alarm->length, &alarm->count};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct slice word = next_field(parser);
    if (!to_count(word, numbers[i]))
      return expected(parser, word, form);
    if (alarm->length > alarm->value)
      return refuse(parser, word, "is longer than the period", form);
  }
  alarm->kind = ALARM_UNIFORM;
  alarm->event = MEMPROF_EVENT_START;
  /* As in Pin, one thread's instructions then time the samples of all. */
  alarm->broadcast = has_field(parser);
  struct slice word = next_field(parser);
  if (alarm->broadcast && !to_thread(word, &alarm->thread))
    return expected(parser, word, "tidN, \",\" or \";\"");
  return end_item(parser);
}

static bool read_alarm(struct parser *parser, struct slice item, struct slice word) {
  static const char *const events[] = {
      "start",       "stop",         "warmup-start", "threadid",     "stats-emit", "stats-reset",
      "warmup-stop", "prolog-start", "prolog-stop",  "epilog-start", "epilog-stop"};
  struct plan *plan = parser->plan;
  struct alarm *alarm = &plan->alarms[plan->alarm_count++];
  *alarm =
      (struct alarm){.text = item, .count = 1, .thread = ANY_THREAD, .chain = plan->chain_count};
  if (slice_is(word, "uniform"))
    return read_uniform(parser, alarm);

  bool known = alarm->is_precondition = slice_is(word, "precond");
  for (size_t i = 0; i < COUNT_OF(events) && !known; i++) {
    known = slice_is(word, events[i]);
    alarm->event = (enum memprof_event_kind)i;
  }
  if (!known)
    return refuse(parser, word, "is not an event",
                  "EVENT:KIND:VALUE with " EVENTS ", or else uniform, repeat, name or waitfor");
  return read_kind(parser, alarm) && read_modifiers(parser, alarm);
}

static bool is_first(const struct parser *parser, struct slice word, struct slice earlier) {
  return slice_is_empty(earlier) || refuse(parser, word, "comes twice", "it once in a chain");
}

static bool read_name(struct parser *parser, struct slice word, struct slice *name) {
  if (!is_first(parser, word, *name))
    return false;
  *name = next_field(parser);
  return slice_is_empty(*name) ? expected(parser, *name, "a chain's name") : end_item(parser);
}

static bool read_repeat(struct parser *parser, struct slice word, struct chain *chain) {
  if (!is_first(parser, word, chain->repeat_text))
    return false;
  chain->repeat_text = word;
  chain->passes = ENDLESS;
  if (!has_field(parser))
    return true;
  struct slice number = next_field(parser);
  return to_count(number, &chain->passes) ? end_item(parser)
                                          : expected(parser, number, "a number of passes from 1");
}

static bool read_item(struct parser *parser, struct slice item, struct chain *chain) {
  parser->fields = item;
  parser->item_end = item.end;
  struct slice word = next_field(parser);
  if (slice_is(word, "name"))
    return read_name(parser, word, &chain->name);
  if (slice_is(word, "waitfor"))
    return read_name(parser, word, &chain->awaited_name);
  if (slice_is(word, "repeat"))
    return read_repeat(parser, word, chain);
  return read_alarm(parser, item, word);
}

static bool takes_no_time(const struct plan *plan, const struct chain *chain) {
  for (size_t i = chain->first; i < chain->end; i++)
    if (plan->alarms[i].kind != ALARM_ICOUNT || plan->alarms[i].value != 0)
      return false;
  return true;
}

static bool read_chain(struct parser *parser, struct slice text) {
  struct plan *plan = parser->plan;
  struct chain *chain = &plan->chains[plan->chain_count];
  *chain = (struct chain){.first = plan->alarm_count, .passes = 1, .awaited = NO_CHAIN};
  struct slice items = text;
  for (struct slice item; slice_split(&items, ',', &item);)
    if (!slice_is_empty(item) && !read_item(parser, item, chain))
      return false;
  chain->end = plan->alarm_count;
  plan->chain_count++;

  if (chain->first == chain->end)
    return refuse(parser, text, "has no alarm", "EVENT:KIND:VALUE in each chain");
  if (chain->passes > 1 && takes_no_time(plan, chain))
    return refuse(parser, chain->repeat_text, "would keep the program from running",
                  "an alarm other than icount:0 in the chain");
  return true;
}

static size_t find_chain(const struct plan *plan, struct slice name) {
  for (size_t i = 0; i < plan->chain_count && !slice_is_empty(name); i++)
    if (slices_are_equal(plan->chains[i].name, name))
      return i;
  return NO_CHAIN;
}

static bool link_chain(const struct parser *parser, size_t index) {
  const struct plan *plan = parser->plan;
  struct chain *chain = &plan->chains[index];
  if (find_chain(plan, chain->name) < index)
    return refuse(parser, chain->name, "names an earlier chain", "a name of its own");
  if (slice_is_empty(chain->awaited_name))
    return true;

  const char *form = "the name of a chain that ends";
  size_t awaited = find_chain(plan, chain->awaited_name);
  if (awaited == NO_CHAIN)
    return refuse(parser, chain->awaited_name, "names no chain", form);
  if (plan->chains[awaited].passes == ENDLESS)
    return refuse(parser, chain->awaited_name, "repeats for ever", form);
  for (size_t other = awaited; other != NO_CHAIN; other = plan->chains[other].awaited)
    if (other == index)
      return refuse(parser, chain->awaited_name, "waits for this chain", form);
  chain->awaited = awaited;
  return true;
}

bool plan_read(struct plan *plan, const char *control, struct text *messages) {
  *plan = (struct plan){0};
  struct parser parser = {.plan = plan, .whole = slice_of(control), .messages = messages};
  if (slice_is_empty(parser.whole))
    return true;

  size_t most_items = 1;
  for (const char *at = control; *at; at++)
    most_items += *at == ',' || *at == ';';
  plan->alarms = arena_allocate(&plan->arena, most_items * sizeof *plan->alarms);
  plan->chains = arena_allocate(&plan->arena, most_items * sizeof *plan->chains);
  if (!plan->alarms || !plan->chains) {
    text_add(messages, "memprof: no memory to read MEMPROF_CONTROL\n");
    return false;
  }

  struct slice chains = parser.whole;
  for (struct slice chain; slice_split(&chains, ';', &chain);)
    if (!slice_is_empty(chain) && !read_chain(&parser, chain))
      return false;
  for (size_t i = 0; i < plan->chain_count; i++)
    if (!link_chain(&parser, i))
      return false;
  return true;
}

void plan_release(struct plan *plan) { arena_release(&plan->arena); }

bool plan_has(const struct plan *plan, enum alarm_kind kind) {
  for (size_t i = 0; i < plan->alarm_count; i++)
    if (plan->alarms[i].kind == kind)
      return true;
  return false;
}

bool plan_starts_off(const struct plan *plan) {
  for (size_t i = 0; i < plan->alarm_count; i++)
    if (!plan->alarms[i].is_precondition && plan->alarms[i].event == MEMPROF_EVENT_START)
      return true;
  return false;
}
