# memprof_fuzzer(NAME RUNS count PRODUCT file... [FLAGS flag...] [SEEDS file...])
#
# Builds NAME.c into fuzz_NAME with clang, whichever compiler builds the rest. ctest's fuzz.NAME is
# a short seeded run from seeds/NAME. For a long one: fuzz_NAME NEW_FOLDER tests/fuzz/seeds/NAME
function(memprof_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" RUNS "PRODUCT;FLAGS;SEEDS")
  list(TRANSFORM arg_PRODUCT PREPEND "${PROJECT_SOURCE_DIR}/")
  set(sources "${CMAKE_CURRENT_SOURCE_DIR}/${name}.c" ${arg_PRODUCT})
  add_custom_command(OUTPUT fuzz_${name} DEPENDS ${sources} VERBATIM
                     COMMAND "${MEMPROF_CLANG}" -g -O1 -D_GNU_SOURCE
                             "-DMEMPROF_VERSION=\"${PROJECT_VERSION}\""
                             -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
                             "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/include"
                             ${sources} ${arg_FLAGS} -o fuzz_${name})
  add_custom_target(fuzzer_${name} ALL DEPENDS fuzz_${name})
  # Gives the linters a compile command.
  add_library(fuzzer_${name}_source OBJECT EXCLUDE_FROM_ALL ${name}.c)
  target_compile_options(fuzzer_${name}_source PRIVATE -UNDEBUG)

  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/* ${arg_SEEDS})
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz.${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/fuzz_${name}" -seed=1
                                     -runs=${arg_RUNS} -verbosity=0 "-seed_inputs=${seeds}")
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz TIMEOUT 300)
endfunction()

memprof_sources_of(settings memprof_arch memprof_support memprof_settings)
memprof_fuzzer(settings RUNS 3000 PRODUCT ${settings})
memprof_fuzzer(alarms RUNS 10000 PRODUCT ${settings} runtime/control/plan.c)

memprof_sources_of(report memprof_profile memprof_simulator memprof_report)
memprof_fuzzer(profile RUNS 4000 FLAGS -ljansson SEEDS ../lit/command/Inputs/version-*.json
               PRODUCT ${settings} ${report} cli/outline.c cli/output.c cli/reader.c cli/tree.c)
