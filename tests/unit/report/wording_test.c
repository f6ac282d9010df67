#include "report/figures.h"
#include "report/layout.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void figures_round_to_the_nearest(void **state) {
  (void)state;
  assert_string_equal(figure_count(0).text, "0");
  assert_string_equal(figure_count(999).text, "999");
  assert_string_equal(figure_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
  assert_string_equal(figure_short_count(9999999999).text, "9,999,999,999");
  assert_string_equal(figure_short_count(12350000000).text, "12.4G");
  assert_string_equal(figure_short_count(UINT64_MAX).text, "18446744.1T");
  assert_string_equal(figure_bytes(1023).text, "1023 B");
  assert_string_equal(figure_bytes(1536).text, "1.5 KiB");
  assert_string_equal(figure_size(1280 << 10).text, "1280K");
  assert_string_equal(figure_percent(2, 3, 0).text, "67%");
  assert_string_equal(figure_percent(1, 2000, 2).text, "0.05%");
  assert_string_equal(figure_percent(UINT64_MAX, UINT64_MAX, 2).text, "100.00%");
  assert_string_equal(figure_percent(1, 0, 2).text, "-");
}

static void only_well_formed_utf8_has_a_length(void **state) {
  (void)state;
  assert_int_equal(utf8_length("\xc3\xa9"), 2);
  assert_int_equal(utf8_length("\xf4\x8f\xbf\xbf"), 4); /* U+10FFFF */
  assert_int_equal(utf8_length("\xf4\x90\x80\x80"), 0); /* beyond it */
  assert_int_equal(utf8_length("\xc0\xaf"), 0);         /* too long for '/' */
  assert_int_equal(utf8_length("\xed\xa0\x80"), 0);     /* a surrogate */
  assert_int_equal(utf8_length("\xe2\x82"), 0);
}

static void expect_name(const char *name, size_t columns, const char *expected) {
  struct text text = {0};
  assert_int_equal(layout_name(&text, name, columns), columns_of(expected));
  assert_string_equal(text_string(&text), expected);
  text_release(&text);
}

static void long_names_lose_what_tells_least(void **state) {
  (void)state;
  const char *name = "std::vector<std::pair<int, int>>::push_back(int const&)";
  expect_name(name, 80, name);
  expect_name(name, 30, "std::vector<>::push_back()");
  expect_name(name, 12, "push_back()");
  expect_name("<a::Grid<u8> as core::ops::Index<usize>>::index", 20, "a::Grid<>::index");
  expect_name("operator<<(std::ostream&, point)", 20, "operator<<()");
  expect_name("\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9", 4, "\xc3\xa9...");
  expect_name("a\n\xff\xc2\x9b", 10, "a???");
}

static void a_paragraph_breaks_a_word_only_if_it_must(void **state) {
  (void)state;
  struct text text = {0}, body = {0}, expected = {0};
  text_format(&body, "%070d %05d %0100d", 0, 0, 0);
  layout_paragraph(&text, "why ", text_string(&body));
  text_format(&expected, "why %070d %05d\n    %076d\n    %024d\n", 0, 0, 0, 0);
  assert_string_equal(text_string(&text), text_string(&expected));
  text_release(&text);
  text_release(&body);
  text_release(&expected);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(figures_round_to_the_nearest),
      cmocka_unit_test(only_well_formed_utf8_has_a_length),
      cmocka_unit_test(long_names_lose_what_tells_least),
      cmocka_unit_test(a_paragraph_breaks_a_word_only_if_it_must),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
