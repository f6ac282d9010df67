memprof_unit_test(deps SOURCES streams_test.c reference.c
  PRODUCT runtime/deps/access.c runtime/deps/cells.c runtime/deps/chosen.c runtime/deps/deps.c
          runtime/deps/lifetimes.c runtime/deps/links.c runtime/deps/nest.c runtime/deps/numbers.c runtime/deps/rows.c
          runtime/deps/streams.c
          runtime/settings/names.c
          runtime/settings/slice.c support/map.c support/memory.c support/shadow.c support/text.c)
