foreach(part profile wording sort)
  memprof_unit_test(${part} SOURCES ${part}_test.c)
endforeach()
