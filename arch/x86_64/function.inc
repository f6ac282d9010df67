/* Brackets for a function that a probe reaches. */
.macro function name
  .p2align 4
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  /* The probe's rare path has no unwind table, so a backtrace ends here. */
  .cfi_undefined %rip
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm
