/* SPDX-License-Identifier: MIT */

/* Time is counted in ticks of a CPU timer, each charged to the phase that it interrupts, so that
 * time in our checks never makes a hang of Mesa's.
 */

#include "runner/crash/watchdog.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "ir/trap.h"

#define LONGEST_TICK 0.1
/* Our checks get at least this long before they stop running shaders, and four times as long
 * before they count as stuck.
 */
#define LEAST_CHECK_SECONDS 60.0

static struct nc_shared_state *shared;
static double tick, mesa_limit, our_limit;
static volatile double mesa_seconds, our_seconds;
static volatile double validator_seconds; /* without a break */

static NORETURN void
die(enum nc_death death)
{
   shared->death = death;
   _exit(1);
}

static void
on_tick(UNUSED int signal)
{
   if (shared->phase == NC_IN_MESA)
      mesa_seconds += tick;
   else
      our_seconds += tick;
   validator_seconds = shared->phase == NC_IN_VALIDATOR ? validator_seconds + tick : 0;
   if (mesa_seconds >= mesa_limit || validator_seconds >= our_limit)
      die(NC_DEATH_TIME);
   if (our_seconds >= 4 * our_limit &&
       (shared->phase == NC_IN_OUR_CODE || shared->phase == NC_IN_COPY))
      die(NC_DEATH_TIME);
}

/* Mesa hardly ever checks an allocation, so running out shows as any kind of crash. */
static void
on_fatal_signal(int signal, siginfo_t *info, UNUSED void *context)
{
   if (errno == ENOMEM)
      die(NC_DEATH_MEMORY);
   shared->signal = signal;
   shared->null_access =
      signal == SIGSEGV && info->si_code == SEGV_MAPERR && (uintptr_t)info->si_addr < 4096;
   shared->death = NC_DEATH_SIGNAL;
   shared->num_frames = backtrace(shared->frames, NC_MAX_FRAMES);
   die(NC_DEATH_SIGNAL);
}

static void
on_assertion(const struct nc_assertion *failure)
{
   if (errno == ENOMEM)
      die(NC_DEATH_MEMORY);
   nc_set_text(shared->condition, failure->condition);
   nc_set_text(shared->function, failure->function);
   snprintf(shared->where, sizeof(shared->where), "%s:%u", basename(failure->file), failure->line);
   die(NC_DEATH_ASSERTION);
}

size_t
nc_watchdog_memory_limit(size_t max_bytes)
{
   const int statm = max_bytes ? open("/proc/self/statm", O_RDONLY | O_CLOEXEC) : -1;
   if (statm < 0)
      return 0;
   char pages[32] = "";
   const bool known = read(statm, pages, sizeof(pages) - 1) > 0;
   close(statm);
   return known ? strtoull(pages, NULL, 10) * getpagesize() + max_bytes : 0;
}

static void
catch_fatal_signals(void)
{
   /* Endless recursion leaves no stack for a handler. */
   static char stack[1 << 16];
   sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)}, NULL);

   const struct sigaction action = {.sa_sigaction = on_fatal_signal,
                                    .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
   const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
   for (unsigned i = 0; i < ARRAY_SIZE(signals); i++)
      sigaction(signals[i], &action, NULL);
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void
nc_watchdog_start(struct nc_shared_state *to, double timeout, size_t memory_limit)
{
   shared = to;
   mesa_limit = timeout;
   our_limit = MAX2(timeout, LEAST_CHECK_SECONDS);
   tick = CLAMP(timeout / 10, 0.01, LONGEST_TICK);

   /* A short life: memory that is freed is better kept than given back and faulted in again. */
   mallopt(M_TRIM_THRESHOLD, 1 << 30);
   mallopt(M_TOP_PAD, 1 << 20);
   mallopt(M_MMAP_THRESHOLD, 32 << 20);

   catch_fatal_signals();
   nc_on_assertion(on_assertion);
   if (memory_limit)
      setrlimit(RLIMIT_AS, &(struct rlimit){memory_limit, memory_limit});

   const struct timeval interval = {.tv_usec = (suseconds_t)(tick * 1e6)};
   sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
   setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
   errno = 0;
}

bool
nc_watchdog_checks_are_late(void)
{
   return our_seconds >= our_limit;
}

__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);

bool
nc_watchdog_has_leaked(void)
{
   if (!__lsan_do_recoverable_leak_check)
      return false;

   /* This takes longer than most steps, and is nobody's time. */
   struct itimerval timer;
   setitimer(ITIMER_PROF, &(struct itimerval){0}, &timer);
   const bool leaked = __lsan_do_recoverable_leak_check();
   setitimer(ITIMER_PROF, &timer, NULL);
   return leaked;
}
