/* The program's calls of syscall, some of which fork or end the run. */
#ifndef RUNTIME_PROCESS_SYSCALL_WRAPPER_H
#define RUNTIME_PROCESS_SYSCALL_WRAPPER_H

long wrap_syscall(long number, long first, long second, long third, long fourth, long fifth,
                  long sixth);

#endif
