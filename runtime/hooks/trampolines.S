/* The trampolines of hooks.h, and the C that each calls. */
#include "runtime/hooks/offsets.h"

#include "arch/x86_64/line_trampolines.inc"

.text
hook_trampoline access_trampoline, access_hook
hook_trampoline site_trampoline, site_hook
hook_trampoline stack_trampoline, stack_hook
hook_trampoline block_trampoline, block_hook
hook_trampoline trips_trampoline, trips_hook
hook_trampoline streams_trampoline, streams_hook
hook_trampoline release_trampoline, release_hook
hook_trampoline sync_trampoline, sync_hook
hook_trampoline frame_trampoline, frame_hook
hook_trampoline timing_trampoline, timing_hook
hook_trampoline hint_trampoline, hint_hook
hook_trampoline nest_trampoline, nest_hook
hook_trampoline record_trampoline, record_hook
quick_trampoline quick_load_trampoline, 0, access_trampoline
quick_trampoline quick_store_trampoline, 1, access_trampoline
quick_trampoline quick_site_trampoline, 2, site_trampoline
quick_trampoline quick_stack_trampoline, 4, stack_trampoline
line_trampoline cache_load_trampoline, 0, prepare_site, 0, access_trampoline
line_trampoline cache_store_trampoline, 1, prepare_site, 1, access_trampoline
line_trampoline marked_load_trampoline, 0, prepare_marked_site, 0, access_trampoline
line_trampoline marked_store_trampoline, 1, prepare_marked_site, 1, access_trampoline
line_trampoline pop_frame_trampoline, 0, prepare_frame, 3, frame_trampoline, is_real=0
line_trampoline push_frame_trampoline, 1, prepare_frame, 3, frame_trampoline, is_real=0
either_trampoline cache_frame_trampoline, pop_frame_trampoline, push_frame_trampoline
recording_trampoline quick_record_trampoline, record_trampoline
block_recording_trampoline record_block_trampoline, block_trampoline
entry_trampoline enter_trampoline, enter_hook
empty_trampoline ignore_trampoline
trampoline_exits hook_dropped, queue_overflow, thread_finish_leaving

.section .note.GNU-stack, "", @progbits
