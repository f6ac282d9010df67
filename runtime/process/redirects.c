/* Where instrumented code goes in place of the functions of redirects.def. Each calls the original
 * by name, and so reaches whichever definition the program would have reached. */
#include "runtime/process/wrappers.h"

#define REDIRECT(name, signature, kind) static WRAP_##kind(redirected_##name, name)
#include "memprof/redirects.def"
#undef REDIRECT

void *const process_redirects[] = {
#define REDIRECT(name, signature, kind) (void *)redirected_##name,
#include "memprof/redirects.def"
#undef REDIRECT
};
