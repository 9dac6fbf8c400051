// Preloaded into a Kotlin/Native program. It sets the limits, tells a stack overflow from any other
// segmentation fault, and notices a refused access.
// src/compiler/run/native.rs builds it and defines the capitalised constants.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

static const uintptr_t near_stack_pointer = 1 << 16;
static char handler_stack[1 << 16];

static void on_fault(int number, siginfo_t *fault, void *context) {
    uintptr_t stack_pointer = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
    if ((uintptr_t)fault->si_addr + near_stack_pointer - stack_pointer < 2 * near_stack_pointer) {
        _exit(STACK_OVERFLOW_STATUS);
    }
    raise(number);
}

static void limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit(resource, &(struct rlimit){soft, hard});
}

// Only the soft limit can be set, so under a low hard limit the ordinary stack shrinks instead.
static void limit_stack(void) {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    rlim_t most = stack.rlim_max / LARGE_STACK_FACTOR;
    rlim_t ordinary = most < STACK_BYTES ? most : STACK_BYTES;
    limit(RLIMIT_STACK, getenv("TCE_LARGE_STACK") ? ordinary * LARGE_STACK_FACTOR : ordinary, stack.rlim_max);
}

// A call that succeeds leaves errno alone, so it still tells of a refusal that the program ignored.
__attribute__((destructor)) static void report_refusal(void) {
    if (errno == EACCES) {
        _exit(REFUSED_STATUS);
    }
}

__attribute__((constructor)) static void guard(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit(RLIMIT_CORE, 0, 0);
    limit(RLIMIT_FSIZE, OUTPUT_BYTES, OUTPUT_BYTES);
    limit(RLIMIT_DATA, MEMORY_BYTES, MEMORY_BYTES);
    limit_stack();
    signal(SIGXFSZ, SIG_DFL);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    errno = 0;
}
