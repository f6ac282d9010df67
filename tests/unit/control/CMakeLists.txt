get_target_property(product memprof_settings SOURCES)
list(TRANSFORM product PREPEND runtime/settings/)
memprof_unit_test(plan SOURCES plan_test.c
                  PRODUCT ${product} runtime/control/plan.c support/memory.c support/text.c)
