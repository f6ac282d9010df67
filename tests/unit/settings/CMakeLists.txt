foreach(part settings names host)
  memprof_unit_test(${part} SOURCES ${part}_test.c)
endforeach()
target_compile_definitions(test_settings PRIVATE MANUAL="${PROJECT_SOURCE_DIR}/docs/settings.md")

# Root directories for host_test.c.
set(machines "${CMAKE_CURRENT_BINARY_DIR}/machines")
target_compile_definitions(test_host PRIVATE MACHINES="${machines}")

function(describe_cache index level type size ways_of_associativity coherency_line_size)
  foreach(name level type size ways_of_associativity coherency_line_size)
    file(WRITE "${machines}/container/sys/devices/system/cpu/cpu0/cache/index${index}/${name}"
         "${${name}}\n")
  endforeach()
endfunction()
describe_cache(0 1 Data 48K 12 64)
describe_cache(1 1 Instruction 32K 8 64)
describe_cache(2 2 Unified 1280K 20 64)

file(WRITE "${machines}/container/proc/self/cgroup" "0::/jobs/one\n")
file(WRITE "${machines}/container/sys/fs/cgroup/jobs/one/memory.max" "max\n")
file(WRITE "${machines}/container/sys/fs/cgroup/jobs/memory.max" "67108864\n")
file(WRITE "${machines}/old-container/proc/self/cgroup" "5:cpu:/\n4:memory:/docker/one\n0::/\n")
file(WRITE "${machines}/old-container/sys/fs/cgroup/memory/memory.limit_in_bytes" "33554432\n")
