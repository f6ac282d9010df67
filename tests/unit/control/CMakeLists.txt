memprof_unit_test(plan SOURCES plan_test.c PRODUCT runtime/control/plan.c)
