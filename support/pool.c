/* SPDX-License-Identifier: MIT */

#include "support/pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/process.h"

#include "util/ralloc.h"

#define POLL_MILLISECONDS 100

struct worker {
   pid_t pid; /* or 0 */
   int socket;
   void *task;
};

struct nc_pool {
   struct nc_pool_options options;
   struct worker *workers;
   struct pollfd *busy; /* for each worker its socket, or -1 while it is idle */
   bool interrupted;
};

/* Comes before the bytes of an answer. */
struct header {
   uint64_t size, fit_for_more;
};

/* Returns false if the other end has gone. */
static bool
transfer(int socket, void *bytes, size_t size, bool sending)
{
   for (size_t at = 0; at < size;) {
      char *rest = (char *)bytes + at;
      const ssize_t count =
         sending ? send(socket, rest, size - at, MSG_NOSIGNAL) : read(socket, rest, size - at);
      if (count > 0)
         at += count;
      else if (count == 0 || errno != EINTR)
         return false;
   }
   return true;
}

static _Noreturn void
serve(const struct nc_pool_options *options, unsigned index, void *task, int socket)
{
   if (options->own_process_groups) {
      setpgid(0, 0);
      signal(SIGTTOU, SIG_IGN);
      signal(SIGINT, SIG_DFL);
      signal(SIGTERM, SIG_DFL);
   }

   while (transfer(socket, task, options->task_size, false)) {
      struct blob answer;
      blob_init(&answer);
      blob_reserve_bytes(&answer, sizeof(struct header));
      const bool fit_for_more = options->work(options->data, index, task, &answer);
      if (answer.out_of_memory)
         nc_give_up("hold a worker's answer");
      const struct header header = {answer.size - sizeof(header), fit_for_more};
      blob_overwrite_bytes(&answer, 0, &header, sizeof(header));
      transfer(socket, answer.data, answer.size, true);
      blob_finish(&answer);
   }
   _exit(0);
}

static void
start_task(struct nc_pool *pool, unsigned index)
{
   struct worker *worker = &pool->workers[index];
   if (!worker->pid) {
      int ends[2];
      if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
         nc_give_up("make a socket");
      worker->pid = nc_fork();
      if (worker->pid == 0)
         serve(&pool->options, index, worker->task, ends[1]);
      if (pool->options.own_process_groups)
         setpgid(worker->pid, 0);
      close(ends[1]);
      worker->socket = ends[0];
   }
   transfer(worker->socket, worker->task, pool->options.task_size, true);
   pool->busy[index] = (struct pollfd){.fd = worker->socket, .events = POLLIN};
}

int
nc_pool_end_worker(struct nc_pool *pool, unsigned index)
{
   struct worker *worker = &pool->workers[index];
   pool->busy[index].fd = -1;
   if (!worker->pid)
      return 0;

   kill(pool->options.own_process_groups ? -worker->pid : worker->pid, SIGKILL);
   const int status = nc_wait(worker->pid);
   close(worker->socket);
   worker->pid = 0;
   return status;
}

static void
finish_task(struct nc_pool *pool, unsigned index)
{
   const struct worker *worker = &pool->workers[index];
   struct header header = {0};
   void *bytes = transfer(worker->socket, &header, sizeof(header), false)
                    ? ralloc_size(pool, header.size)
                    : NULL;
   const bool answered = bytes && transfer(worker->socket, bytes, header.size, false);
   const int status = answered && header.fit_for_more ? 0 : nc_pool_end_worker(pool, index);
   pool->busy[index].fd = -1;

   struct blob_reader answer;
   if (answered)
      blob_reader_init(&answer, bytes, header.size);
   pool->options.done(pool->options.data, index, worker->task, answered ? &answer : NULL, status);
   ralloc_free(bytes);
}

const void *
nc_pool_task(const struct nc_pool *pool, unsigned index)
{
   return pool->busy[index].fd >= 0 ? pool->workers[index].task : NULL;
}

bool
nc_pool_poll(struct nc_pool *pool)
{
   const struct nc_pool_options *options = &pool->options;
   /* The signal may have been sent to us alone. */
   const bool pass_on_interrupt = nc_interrupted() && !pool->interrupted;
   pool->interrupted |= pass_on_interrupt;

   bool any_busy = false;
   for (unsigned i = 0; i < options->num_workers; i++) {
      if (!nc_pool_task(pool, i) && options->next(options->data, i, pool->workers[i].task))
         start_task(pool, i);
      if (nc_pool_task(pool, i) && pass_on_interrupt && !options->own_process_groups)
         kill(pool->workers[i].pid, SIGTERM);
      any_busy |= nc_pool_task(pool, i) != NULL;
   }

   if (any_busy && poll(pool->busy, options->num_workers, POLL_MILLISECONDS) > 0) {
      for (unsigned i = 0; i < options->num_workers; i++) {
         if (pool->busy[i].revents)
            finish_task(pool, i);
      }
   }
   return any_busy;
}

struct nc_pool *
nc_pool_create(const struct nc_pool_options *options)
{
   struct nc_pool *pool = rzalloc(NULL, struct nc_pool);
   pool->options = *options;
   pool->workers = rzalloc_array(pool, struct worker, options->num_workers);
   pool->busy = rzalloc_array(pool, struct pollfd, options->num_workers);
   for (unsigned i = 0; i < options->num_workers; i++) {
      pool->workers[i].task = rzalloc_size(pool, options->task_size);
      pool->busy[i].fd = -1;
   }
   return pool;
}

void
nc_pool_destroy(struct nc_pool *pool)
{
   for (unsigned i = 0; i < pool->options.num_workers; i++)
      nc_pool_end_worker(pool, i);
   ralloc_free(pool);
}
