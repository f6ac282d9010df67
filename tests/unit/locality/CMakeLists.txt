memprof_unit_test(shadow SOURCES shadow_test.c LIBRARIES pthread)
memprof_unit_test(patterns SOURCES patterns_test.c PRODUCT runtime/analyses/patterns/kinds.c)
memprof_unit_test(reuse SOURCES reuse_test.c PRODUCT runtime/reuse/stack.c)
memprof_unit_test(tlb SOURCES tlb_test.c)
memprof_unit_test(trace SOURCES trace_test.c
                  PRODUCT runtime/listing/listing.c runtime/analyses/trace/lines.c)
memprof_unit_test(workingset SOURCES workingset_test.c
                  PRODUCT runtime/analyses/workingset/timeline.c
                          runtime/analyses/workingset/unit_sets.c)
