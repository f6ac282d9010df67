#include "runtime/analyses/trace/lines.h"
#include "runtime/events/analysis.h"
#include "runtime/output/output.h"
#include "tests/unit/seeded.h"

enum { PARTS = 3, LINES_PER_PART = 20000 };

/* In place of the output folder and the report. */
static struct text files[PARTS], table;
static bool is_disk_full;
static uint64_t losses;

bool output_append(const char *name, const void *bytes, size_t size) {
  static const char *const names[PARTS] = {"trace.7", "trace.7.1", "trace.7.2"};
  for (int part = 0; part < PARTS && !is_disk_full; part++)
    if (!strcmp(name, names[part]))
      text_append(&files[part], bytes, size);
  return !is_disk_full;
}

bool output_replace(const char *name, const void *bytes, size_t size) {
  assert_string_equal(name, "trace.sites");
  text_append(&table, bytes, size);
  return true;
}

void note_loss(const char *sentence, uint64_t count) {
  (void)sentence;
  losses += count;
}

static uint64_t of_any_length(unsigned bits) { return below(UINT64_MAX) >> (63 - below(bits)); }

static void lines_agree_with_printf_and_roll_over(void **state) {
  (void)state;
  struct trace trace = {.lines_per_part = LINES_PER_PART};
  listing_open(&trace.listing, "trace", 7);
  struct text expected[PARTS] = {0};
  for (int index = 0; index < 2 * LINES_PER_PART + 1; index++) {
    struct trace_line line = {of_any_length(32), below(2), of_any_length(32), of_any_length(32),
                              of_any_length(64)};
    trace_add_line(&trace, line);
    assert_true(listing_spill(&trace.listing));
    struct text *part = &expected[index / LINES_PER_PART];
    if (line.node)
      text_format(part, "%x ", line.node);
    text_format(part, "%c%u@%x %lx\n", "RW"[line.is_store], line.size, line.site, line.address);
  }
  listing_flush(&trace.listing);
  for (int part = 0; part < PARTS; part++) {
    assert_string_equal(text_string(&files[part]), text_string(&expected[part]));
    text_release(&files[part]);
    text_release(&expected[part]);
  }
}

static void a_failed_write_ends_the_file_and_is_reported(void **state) {
  (void)state;
  struct trace trace = {.lines_per_part = LINES_PER_PART};
  listing_open(&trace.listing, "trace", 7);
  for (uint64_t address = 1; address <= 3; address++) {
    is_disk_full = address == 2;
    trace_add_line(&trace, (struct trace_line){.size = 8, .site = 1, .address = address});
    listing_flush(&trace.listing);
  }
  assert_string_equal(text_string(&files[0]), "R8@1 1\n");
  assert_int_equal(losses, 1);
}

static void sites_are_numbered_once_and_keep_to_their_line(void **state) {
  (void)state;
  const struct module module = {.info.strings = "\0a\tb\n\\é.c\0x"};
  const struct mprof_place place = {.file = 1, .line = 3, .column = 4};
  const struct function function = {.module = &module, .name = "f", .places = &place};
  const struct mprof_site load = {.variable = 11}, store = {.kind = MPROF_SITE_STORE};
  struct frame frame = {.function = &function};
  const struct frame_site sites[] = {{.info = &store, .frame = &frame, .site_number = 9},
                                     {.info = &load, .frame = &frame, .site_number = 0},
                                     {.info = &store, .frame = &frame, .site_number = 9}};
  for (int index = 0; index < 3; index++)
    assert_int_equal(listing_site_number(&sites[index]), 1 + index % 2);
  listing_write_sites("trace");
  assert_string_equal(text_string(&table), "site\taccess\tfile\tline\tcolumn\tfunction\tvariable\n"
                                           "1\tW\ta\\x09b\\x0a\\x5cé.c\t3\t4\tf\t\n"
                                           "2\tR\ta\\x09b\\x0a\\x5cé.c\t3\t4\tf\tx\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lines_agree_with_printf_and_roll_over),
      cmocka_unit_test(a_failed_write_ends_the_file_and_is_reported),
      cmocka_unit_test(sites_are_numbered_once_and_keep_to_their_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
