/* Where trampolines.S finds things. hooks.c checks these against the structs. */
#ifndef RUNTIME_HOOKS_OFFSETS_H
#define RUNTIME_HOOKS_OFFSETS_H

#define CURRENT_THREAD current_thread
#define THREAD_DEADLINE 0x80
#define THREAD_BUSY 0x200c0
#define THREAD_QUEUE_NEXT 0x200d0
#define THREAD_QUEUE_END 0x200d8
#define THREAD_QUICK_HOOKS 0x200f0
#define LINK_ENTER_IDLE 16
#define BLOCK_CELL_KEPT 8
#define GATE_RECORDED_BIT 61
#define RECORD_BLOCK_BIT 62

#endif
