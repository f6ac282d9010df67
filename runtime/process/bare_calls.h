/* The program's calls of syscall, some of which fork or end the run. */
#ifndef RUNTIME_PROCESS_BARE_CALLS_H
#define RUNTIME_PROCESS_BARE_CALLS_H

long bare_call(long number, long first, long second, long third, long fourth, long fifth,
               long sixth);

#endif
