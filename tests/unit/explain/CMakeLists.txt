memprof_unit_test(sample SOURCES sample_test.c
                  PRODUCT runtime/analyses/explain/recent_lines.c
                          runtime/analyses/explain/watched_level.c runtime/reuse/stack.c)
