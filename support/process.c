/* SPDX-License-Identifier: MIT */

#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/os_time.h"

static volatile sig_atomic_t interrupted;

static void
note_interrupt(int signal)
{
   interrupted = signal;
}

void
nc_catch_interrupts(void)
{
   const struct sigaction action = {.sa_handler = note_interrupt};
   sigaction(SIGINT, &action, NULL);
   sigaction(SIGTERM, &action, NULL);
}

bool
nc_interrupted(void)
{
   return interrupted;
}

_Noreturn void
nc_give_up(const char *what)
{
   fprintf(stderr, "nircheck: cannot %s: %s\n", what, strerror(errno));
   _exit(2);
}

pid_t
nc_fork(void)
{
   const pid_t parent = getpid();
   fflush(NULL);
   const pid_t pid = fork();
   if (pid < 0)
      nc_give_up("start a process");

   if (pid == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent)
         _exit(2);
   }
   return pid;
}

int
nc_wait(pid_t pid)
{
   int status;
   while (waitpid(pid, &status, 0) < 0) {
      if (errno != EINTR)
         nc_give_up("wait for a process");
      /* The signal may have been sent to us alone. */
      if (interrupted)
         kill(pid, interrupted);
   }
   return status;
}

void *
nc_shared_alloc(size_t size)
{
   void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
   if (memory == MAP_FAILED)
      nc_give_up("map memory");
   return memory;
}

void
nc_shared_free(void *memory, size_t size)
{
   munmap(memory, size);
}

void
nc_limit_cpu_time(unsigned seconds)
{
   signal(SIGPROF, SIG_DFL);
   setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

double
nc_now(void)
{
   return os_time_get_nano() * 1e-9;
}
