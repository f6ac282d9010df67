/* Linked into build scripts and procedural macros. They may share an instrumented crate with the
 * program, whose loader then finds this in place of the runtime. */
__attribute__((visibility("hidden"))) void mprof_attach(void) {}
