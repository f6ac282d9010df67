memprof_unit_test(block_map SOURCES block_map_test.c
  PRODUCT runtime/data/extents.c runtime/data/small_blocks.c)
