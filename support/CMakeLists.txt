add_library(memprof_support OBJECT
  languages.c lock.c map.c memory.c ranges.c runs.c shadow.c sort.c text.c)
# The pass needs only this.
add_library(memprof_languages OBJECT languages.c)
