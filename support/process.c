/* SPDX-License-Identifier: MIT */

#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/blob.h"
#include "util/os_time.h"
#include "util/ralloc.h"

/* Only the pages that are written cost memory. */
#define SHARED_BLOB_SIZE ((size_t)512 << 20)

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

static void
silence(void)
{
   const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
   dup2(nowhere, STDOUT_FILENO);
   dup2(nowhere, STDERR_FILENO);
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

int
nc_call_in_child(int (*fn)(void *data, struct blob *answer), void *data,
                 struct nc_child_limits limits, void *mem_ctx, struct blob_reader *answer)
{
   struct blob *blob = answer ? nc_shared_blob_create() : NULL;
   const pid_t pid = nc_fork();
   if (pid == 0) {
      if (limits.quiet)
         silence();
      nc_limit_cpu_time(limits.cpu_seconds);
      const int status = fn(data, blob);
      fflush(NULL);
      _exit(status);
   }

   const int status = nc_wait(pid);
   const bool died = !WIFEXITED(status) || (blob && blob->out_of_memory);
   if (blob) {
      blob_reader_init(answer, ralloc_memdup(mem_ctx, blob->data, blob->size), blob->size);
      nc_shared_blob_destroy(blob);
   }
   return died ? NC_CHILD_DIED : WEXITSTATUS(status);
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

struct blob *
nc_shared_blob_create(void)
{
   struct blob *blob = nc_shared_alloc(SHARED_BLOB_SIZE);
   blob_init_fixed(blob, blob + 1, SHARED_BLOB_SIZE - sizeof(*blob));
   return blob;
}

void
nc_shared_blob_destroy(struct blob *blob)
{
   nc_shared_free(blob, SHARED_BLOB_SIZE);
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
