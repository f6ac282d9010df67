set(text support/memory.c support/text.c)
set(shadow support/memory.c support/shadow.c)
memprof_unit_test(shadow SOURCES shadow_test.c PRODUCT ${shadow} LIBRARIES pthread)
memprof_unit_test(patterns SOURCES patterns_test.c
                  PRODUCT ${text} support/runs.c runtime/patterns/tally.c)
memprof_unit_test(reuse SOURCES reuse_test.c PRODUCT ${shadow} runtime/reuse/stack.c)
memprof_unit_test(tlb SOURCES tlb_test.c)
memprof_unit_test(trace SOURCES trace_test.c
                  PRODUCT ${text} support/map.c runtime/listing/listing.c
                          runtime/trace/lines.c)
memprof_unit_test(workingset SOURCES workingset_test.c
                  PRODUCT ${shadow} support/map.c support/text.c report/profile.c report/schema.c
                          runtime/workingset/timeline.c runtime/workingset/touches.c)
