/* The functions of redirects.def, for code that was not instrumented. */
#ifndef RUNTIME_PROCESS_INTERPOSERS_H
#define RUNTIME_PROCESS_INTERPOSERS_H

/* Has all libraries call them, even if the runtime was opened rather than preloaded or linked. */
void interposers_take_effect(void);

#endif
