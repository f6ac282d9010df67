/* Where trampolines.S finds things. hooks.c checks these against the structs. */
#ifndef RUNTIME_HOOKS_OFFSETS_H
#define RUNTIME_HOOKS_OFFSETS_H

#define CURRENT_THREAD current_thread
#define THREAD_DEADLINE 0x90
#define THREAD_BUSY 0x20100
#define THREAD_QUEUE_NEXT 0x20110
#define THREAD_QUEUE_END 0x20118
#define THREAD_QUICK_HOOKS 0x20130
#define LINK_ENTER_IDLE 16
#define BLOCK_CELL_KEPT 8
#define GATE_RECORDED_BIT 61
#define RECORD_BLOCK_BIT 62

#endif
