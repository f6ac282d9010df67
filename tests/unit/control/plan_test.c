#include "runtime/control/plan.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include <cmocka.h>

static struct plan plan;
static struct text messages;

static bool read_plan(const char *control) {
  plan_release(&plan);
  text_clear(&messages);
  return plan_read(&plan, control, &messages);
}

static const struct alarm *only_alarm(const char *control) {
  assert_true(read_plan(control));
  assert_int_equal(plan.alarm_count, 1);
  return plan.alarms;
}

static void chains_have_names_and_passes(void **state) {
  (void)state;
  assert_true(read_plan(" waitfor:Init , Uniform:1M:10K:5, repeat ; "
                        "name:init,precond:ssc:1,repeat:3,stop:icount:0;\r\n"));
  assert_int_equal(plan.chain_count, 2);
  assert_int_equal(plan.chains[0].awaited, 1);
  assert_int_equal(plan.chains[0].passes, ENDLESS);
  assert_int_equal(plan.chains[1].passes, 3);
  assert_int_equal(plan.chains[1].end - plan.chains[1].first, 2);
  assert_int_equal(plan.alarms[0].length, 10240);
  assert_true(plan_starts_off(&plan));
  assert_true(read_plan("precond:ssc:1,warmup-start:ssc:2,stop:ssc:3"));
  assert_false(plan_starts_off(&plan));
}

static void cxx_names_keep_their_separators(void **state) {
  (void)state;
  const struct alarm *alarm = only_alarm("STOP:exit_func:ns::f<a, b>(int, int):count3:tid2:bcast");
  assert_true(slice_is(alarm->function, "ns::f<a, b>(int, int)"));
  assert_int_equal(alarm->kind, ALARM_EXIT);
  assert_int_equal(alarm->event, MEMPROF_EVENT_STOP);
  assert_int_equal(alarm->count, 3);
  assert_int_equal(alarm->thread, 2);
  assert_true(alarm->broadcast);
}

static void each_kind_reads_its_value(void **state) {
  (void)state;
  assert_int_equal(only_alarm("start:icount:100:count3")->value, 300);
  assert_int_equal(only_alarm("start:address:0x40AB00")->value, 0x40ab00);
  assert_true(slice_is(only_alarm("start:address:add")->function, "add"));
  assert_int_equal(only_alarm("start:ssc:11")->value, 17);
  assert_int_equal(only_alarm("start:ssc:0xDEAD")->value, 0xdead);
  assert_int_equal(only_alarm("start:signal:usr2")->value, SIGUSR2);
  assert_int_equal(only_alarm("start:signal:SIGHUP")->value, SIGHUP);
  assert_int_equal(only_alarm("start:signal:10")->value, 10);
  assert_int_equal(only_alarm("start:signal:RTMIN+2")->value, SIGRTMIN + 2);
  assert_int_equal(only_alarm("start:signal:SIGRTMAX")->value, SIGRTMAX);
  assert_int_equal(only_alarm("start:timeout:0.25")->value, 250000000);
  assert_int_equal(only_alarm("start:timeout:20 ms")->value, 20000000);
  assert_int_equal(only_alarm("start:timeout:2min")->value, 120 * SECOND);
  assert_true(only_alarm("start:timeout:1")->broadcast);
  assert_false(only_alarm("start:timeout:1:tid1")->broadcast);
}

static void a_refusal_points_at_its_column(void **state) {
  (void)state;
  static const char *const refusals[][2] = {
      {"begin:icount:1", "column 1: \"begin\" is not an event"},
      {"start", "column 6: expected icount, enter_func"},
      {"start:icont:1", "column 7: \"icont\" is not a kind"},
      {"start:icount", "column 13: expected a number"},
      {"start:icount:1,stop:icount:x", "column 28: \"x\" cannot be used"},
      {"start:itext:90", "column 7: \"itext\" is a Pin alarm"},
      {"start:int3:1", "column 7: \"int3\" is a Pin alarm"},
      {"start:isa_category:x87", "column 7: \"isa_category\" is a Pin alarm"},
      {"start:enter_func:", "column 18: expected a function"},
      {"start:address:0xg", "column 15: \"0xg\""},
      {"start:ssc:xyz", "column 11: \"xyz\""},
      {"start:ssc:1:count0", "column 13: \"count0\""},
      {"start:ssc:1:tid", "column 13: \"tid\""},
      {"start:ssc:1:global", "column 13: \"global\""},
      {"start:signal:KILL", "column 14: \"KILL\""},
      {"start:signal:11", "column 14: \"11\""},
      {"start:signal:RTMIN+99", "column 14: \"RTMIN+99\""},
      {"start:timeout:0", "column 15: \"0\""},
      {"start:timeout:3days", "column 15: \"3days\""},
      {"uniform:10:20:1", "column 12: \"20\" is longer than the period"},
      {"uniform:10:5", "column 13: expected uniform:PERIOD"},
      {"uniform:10:5:1:bcast", "column 16: \"bcast\""},
      {"start:ssc:1;repeat", "column 13: \"repeat\" has no alarm"},
      {"start:ssc:1,repeat:0", "column 20: \"0\""},
      {"start:ssc:1,repeat,repeat", "column 20: \"repeat\" comes twice"},
      {"start:icount:0,repeat", "column 16: \"repeat\" would keep the program from running"},
      {"start:ssc:1,waitfor:a", "column 21: \"a\" names no chain"},
      {"start:ssc:1,name:a;stop:ssc:2,name:a", "column 36: \"a\" names an earlier chain"},
      {"start:ssc:1,name:a,repeat;stop:ssc:2,waitfor:a", "column 46: \"a\" repeats for ever"},
      {"start:ssc:1,name:a,waitfor:a", "column 28: \"a\" waits for this chain"},
      {"start:ssc:1,name:a,waitfor:b;stop:ssc:2,name:b,waitfor:a", "column 56: \"a\" waits for"},
  };
  for (size_t i = 0; i < COUNT_OF(refusals); i++)
    if (read_plan(refusals[i][0]) || !strstr(text_string(&messages), refusals[i][1]))
      fail_msg("%s gave %s", refusals[i][0], text_string(&messages));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(chains_have_names_and_passes),
      cmocka_unit_test(cxx_names_keep_their_separators),
      cmocka_unit_test(each_kind_reads_its_value),
      cmocka_unit_test(a_refusal_points_at_its_column),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
