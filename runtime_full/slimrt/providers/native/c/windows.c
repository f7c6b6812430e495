/* What a DLL takes from the C library besides freestanding.c. With these, it needs kernel32 alone. */
#include "kernel.h"

COMPILE_ONCE

/* Windows grows a stack only when the page below it is touched, so a function with a large frame first calls
 * this to touch each page of that frame in turn. Its arguments are still in their registers. */
#ifdef __x86_64__
/* The frame's size is in rax. GCC and Clang differ in the name. */
__asm__(".text\n"
        ".globl ___chkstk_ms, __chkstk\n"
        "___chkstk_ms:\n"
        "__chkstk:\n"
        "    push %rax\n"
        "    push %rdx\n"
        "    neg %rax\n"
        "    lea 24(%rsp, %rax), %rax\n" /* where the frame ends */
        "    mov %rsp, %rdx\n"
        "1:  sub $4096, %rdx\n"
        "    cmp %rax, %rdx\n"
        "    cmovb %rax, %rdx\n"
        "    cmpb $0, (%rdx)\n"
        "    cmp %rax, %rdx\n"
        "    jne 1b\n"
        "    pop %rdx\n"
        "    pop %rax\n"
        "    ret\n");
#elif defined __aarch64__
/* A sixteenth of the frame's size is in x15, and x16 and x17 are free. */
__asm__(".text\n"
        ".p2align 2\n"
        ".globl __chkstk\n"
        "__chkstk:\n"
        "    mov x16, sp\n"
        "    sub x17, x16, x15, lsl #4\n" /* where the frame ends */
        "1:  sub x16, x16, #4096\n"
        "    cmp x16, x17\n"
        "    csel x16, x17, x16, lo\n"
        "    ldrb wzr, [x16]\n"
        "    b.hi 1b\n"
        "    ret\n");
#endif

/* Microsoft's linker wants this of code that uses floats. */
int _fltused;

/* The entry point has nothing to set up. Linkers differ in its name. */
int DllMainCRTStartup(void) { return 1; }
int _DllMainCRTStartup(void) { return 1; }
