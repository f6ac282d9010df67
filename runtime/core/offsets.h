/* Where trampolines.S finds things. hooks.c checks these against the structs. */
#ifndef RUNTIME_CORE_OFFSETS_H
#define RUNTIME_CORE_OFFSETS_H

#define THREAD_BUSY 0x20080
#define THREAD_QUEUE_NEXT 0x20090
#define THREAD_QUEUE_END 0x20098
#define LINK_ENTER_IDLE 16

#endif
