# A user's project. It fetches memprof if given REPOSITORY and COMMIT, and otherwise finds it.
cmake_minimum_required(VERSION 3.20)
project(app C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(memprof GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(memprof)
else()
  find_package(memprof 0.1 REQUIRED)
endif()

add_executable(app app.c)
target_compile_options(app PRIVATE -O2)
memprof_instrument(app VIEW source IGNORE_LIST ignore.txt)

add_executable(static_app app.c)
target_link_options(static_app PRIVATE -static)
memprof_instrument(static_app STATIC_RUNTIME)

add_executable(plain_app app.c)
target_link_libraries(plain_app PRIVATE memprof::header)
