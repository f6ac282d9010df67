add_library(memprof_arch OBJECT cpuid.c isolate.S lru_kernels.c turned_kernels.c registers.c system_call.S)

# For code that runs while the program's vector registers and red zone are live.
set(MEMPROF_HOOK_SAFE_FLAGS -mgeneral-regs-only -mno-red-zone -ffreestanding PARENT_SCOPE)
