#include "profile/schema.h"

#include <setjmp.h>

#include <cmocka.h>

static void rows_with_one_key_combine_by_their_rules(void **state) {
  (void)state;
  struct profile profile = {0};
  row_id first =
      profile_add_spread(&profile, (struct spread_row){1, .processes = 1, .min = 5, .max = 5});
  row_id other =
      profile_add_spread(&profile, (struct spread_row){2, .processes = 1, .min = 1, .max = 9});
  row_id again =
      profile_add_spread(&profile, (struct spread_row){1, .processes = 2, .min = 3, .max = 4});
  assert_int_equal(again, first);
  assert_int_not_equal(other, first);
  assert_int_equal(profile_spread(&profile, first)->processes, 3);
  assert_int_equal(profile_spread(&profile, first)->min, 3);
  assert_int_equal(profile_spread(&profile, first)->max, 5);

  profile_add_loop(&profile, (struct loop_row){.line = 7, .place = 1});
  profile_add_loop(&profile, (struct loop_row){.line = 7, .place = 2});
  assert_int_equal(profile_loop(&profile, 1)->place, 1);

  for (int pass = 0; pass < 2; pass++)
    profile_add_line(&profile, (struct line_row){1, {.of = {[0] = 2, [COST_COUNT - 1] = 3}}});
  assert_int_equal(profile_line(&profile, 1)->self.of[0], 4);
  assert_int_equal(profile_line(&profile, 1)->self.of[COST_COUNT - 1], 6);
  profile_release(&profile);
}

static void rows_and_strings_keep_their_ids_as_tables_grow(void **state) {
  (void)state;
  struct profile profile = {0};
  for (int pass = 0; pass < 2; pass++) {
    for (unsigned number = 1; number <= 20000; number++) {
      string_id name = profile_format(&profile, "f%u", number);
      assert_int_equal(name, number);
      assert_int_equal(profile_add_function(&profile, (struct function_row){.name = name}), number);
    }
  }
  assert_string_equal(profile_string(&profile, 123), "f123");
  assert_int_equal(profile_find_function(&profile, (struct function_row){.name = 1, .line = 1}), 0);
  assert_int_equal(profile_intern(&profile, ""), 0);
  profile_release(&profile);
}

static void a_fact_can_be_replaced(void **state) {
  (void)state;
  struct profile profile = {0};
  assert_string_equal(profile_get_fact(&profile, "ended"), "");
  profile_set_fact(&profile, "ended", "still running");
  profile_set_fact(&profile, "ended", "killed");
  assert_string_equal(profile_get_fact(&profile, "ended"), "killed");
  profile_release(&profile);
}

static void without_memory_rows_are_lost_and_that_is_noted(void **state) {
  (void)state;
  struct profile profile = {0};
  size_t limit = memory_set_limit(memory_in_use());
  row_id id = profile_add_note(&profile, (struct note_row){profile_intern(&profile, "lost"), 1});
  memory_set_limit(limit);
  assert_int_equal(id, 0);
  assert_true(profile.truncated);
  profile_note(&profile, id)->count = 1;
  assert_int_equal(profile_note(&profile, id)->count, 0);
  profile_release(&profile);
}

/* The reader and merge take the tables in order, and translate references as they go. */
static void rows_refer_only_to_their_own_or_earlier_tables(void **state) {
  (void)state;
  for (enum table_id table = 0; table < TABLE_COUNT; table++) {
    size_t words = 0;
    for (const struct column *column = schemas[table].columns; column < schemas[table].end;
         column++) {
      assert_true(column->type != COLUMN_ROW || column->target <= table);
      words += column_words(column);
    }
    assert_int_equal(words * sizeof(uint64_t), schemas[table].row_size);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rows_with_one_key_combine_by_their_rules),
      cmocka_unit_test(rows_and_strings_keep_their_ids_as_tables_grow),
      cmocka_unit_test(a_fact_can_be_replaced),
      cmocka_unit_test(without_memory_rows_are_lost_and_that_is_noted),
      cmocka_unit_test(rows_refer_only_to_their_own_or_earlier_tables),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
