add_library(memprof_simulator OBJECT level.c lru.c packed.c tlb.c turned.c)
# A load that joins two fields stalls if they have just been stored one by one.
target_compile_options(memprof_simulator PRIVATE -fno-tree-slp-vectorize)
