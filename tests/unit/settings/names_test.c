#include "settings/names.h"

#include <setjmp.h>

#include <cmocka.h>

static bool matches(const char *patterns, const char *name) {
  return name_matches(patterns, name, &languages[MPROF_LANGUAGE_C]);
}

static void wildcards_match_whole_names(void **state) {
  (void)state;
  assert_true(matches("work", "work"));
  assert_true(matches("setup , pha*", "phase"));
  assert_true(matches("*a*e", "phase_a_name"));
  assert_true(matches("w??k", "work"));
  assert_false(matches("work", "worker"));
  assert_false(matches("ork", "work"));
  assert_false(matches("Work", "work"));
  assert_false(matches("work?", "work"));
  assert_false(matches("", "work"));
  assert_false(matches(",", "work"));
}

static void a_cxx_name_has_many_spellings(void **state) {
  (void)state;
  const char *name = "std::pair<int, int> ns::Grid<float, 2>::at<long>(long, Key const&) const";
  assert_true(matches(name, name));
  assert_true(matches("ns::Grid::at", name));
  assert_true(matches("other,ns::Grid<float, 2>::at<long>", name));
  assert_true(matches("ns::Grid<float,2>::at", name));
  assert_true(matches("ns::Grid::at(long,Key const&)", name));
  assert_true(matches("ns::Grid::at(long, Key const&) const", name));
  assert_true(matches("*::at", name));
  assert_false(matches("ns::Grid::at(int)", name));
  assert_false(matches("ns::Grid<double, 2>::at<long>", name));
  assert_false(matches("at", name));
  assert_false(matches("std::*", name));
  assert_false(matches("*Key*", name));
}

static void odd_cxx_names_match(void **state) {
  (void)state;
  assert_true(matches("helper", "(anonymous namespace)::helper(int)"));
  assert_true(matches("(anonymous namespace)::helper", "(anonymous namespace)::helper(int)"));
  assert_true(matches("title", "title[abi:cxx11]()"));
  assert_true(matches("a::Grid::fmt", "<a::Grid<u8> as core::fmt::Display>::fmt"));
  assert_false(matches("*Display::fmt", "<a::Grid<u8> as core::fmt::Display>::fmt"));
  assert_true(matches("apply", "apply(int (*)(int))"));
  assert_true(matches("Job::operator()", "Job::operator()(int) const"));
  assert_true(matches("operator<,other", "operator<(A const&, A const&)"));
  assert_true(matches("operator<<", "std::ostream& operator<<<int>(std::ostream&, Box<int>)"));
  assert_true(matches("A::operator<=>", "A::operator<=>(A const&) const"));
  assert_true(matches("A::operator new", "A::operator new(unsigned long)"));
  assert_true(matches("operators", "void operators<int>()"));
  assert_false(matches("run", "run(int)::$_0::operator()() const"));
}

static void distance_counts_slips(void **state) {
  (void)state;
  assert_int_equal(edit_distance(slice_of("Work"), slice_of("wORK")), 0);
  assert_int_equal(edit_distance(slice_of("wrok"), slice_of("work")), 1);
  assert_int_equal(edit_distance(slice_of("kitten"), slice_of("sitting")), 3);
  assert_int_equal(edit_distance(slice_of(""), slice_of("abc")), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(wildcards_match_whole_names),
      cmocka_unit_test(a_cxx_name_has_many_spellings),
      cmocka_unit_test(odd_cxx_names_match),
      cmocka_unit_test(distance_counts_slips),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
