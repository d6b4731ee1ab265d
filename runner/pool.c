/* SPDX-License-Identifier: MIT */

/* The main process's side of a suite: it starts workers, collects results, and replaces a worker
 * that dies. It loads no module itself, so no input can crash it.
 */

#include "runner/suite.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/worker.h"
#include "support/process.h"

#include "util/blob.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define POLL_MILLISECONDS 200
#define READ_SIZE 65536

struct worker {
   pid_t pid;
   struct util_dynarray received; /* bytes, up to the end of a message not yet whole */
};

/* What has come in of a job that is under way. Its names may come after another worker's results.
 */
struct arrivals {
   struct util_dynarray names; /* const char *, by the case's index */
   struct util_dynarray done;  /* uint32_t: indices */
};

struct pool {
   const struct nc_suite *suite;
   struct nc_work_queue *queue;
   unsigned size, running;
   struct worker *workers;
   struct pollfd *pipes;
   struct nc_worker_status *worker_statuses;
   bool *heard_of;             /* for each job */
   struct arrivals **arrivals; /* for each job, or NULL */
   bool stopping;
};

static void
start_worker(struct pool *pool, unsigned i)
{
   int ends[2];
   if (pipe2(ends, O_CLOEXEC))
      nc_give_up("make a pipe");

   pool->workers[i].pid = nc_fork();
   if (pool->workers[i].pid == 0) {
      /* A group of its own keeps the terminal's Ctrl-C away, and lets us end its compilers too. */
      setpgid(0, 0);
      signal(SIGTTOU, SIG_IGN);
      signal(SIGINT, SIG_DFL);
      signal(SIGTERM, SIG_DFL);
      nc_worker_run(pool->suite, pool->queue, &pool->worker_statuses[i], ends[1]);
   }
   setpgid(pool->workers[i].pid, 0);
   close(ends[1]);
   pool->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
   util_dynarray_clear(&pool->workers[i].received);
   pool->running++;
}

static void
deliver(const struct pool *pool, void *mem_ctx, struct nc_result *result)
{
   pool->suite->done(pool->suite->data, result, pool->queue->jobs_done, pool->queue->num_jobs);
   ralloc_free(mem_ctx);
}

/* `names` is NULL but for NC_CASE_NAMES. */
static void
note_arrival(struct pool *pool, unsigned job, uint32_t index, struct blob_reader *names)
{
   pool->heard_of[job] = true;
   if (index == NC_WHOLE_FILE)
      return;

   struct arrivals *arrivals = pool->arrivals[job];
   if (!arrivals) {
      arrivals = pool->arrivals[job] = ralloc(pool, struct arrivals);
      util_dynarray_init(&arrivals->names, arrivals);
      util_dynarray_init(&arrivals->done, arrivals);
   }
   while (names && names->current < names->end)
      nc_append(&arrivals->names, const char *, ralloc_strdup(arrivals, blob_read_string(names)));
   if (!names)
      nc_append(&arrivals->done, uint32_t, index);

   if (util_dynarray_num_elements(&arrivals->names, const char *) ==
       util_dynarray_num_elements(&arrivals->done, uint32_t)) {
      ralloc_free(arrivals);
      pool->arrivals[job] = NULL;
   }
}

static void
take_whole_messages(struct pool *pool, struct util_dynarray *received)
{
   uint8_t *bytes = received->data;
   size_t used = 0;
   for (struct nc_message m; received->size - used >= sizeof(m); used += sizeof(m) + m.size) {
      memcpy(&m, bytes + used, sizeof(m));
      if (received->size - used - sizeof(m) < m.size)
         break;

      struct blob_reader reader;
      blob_reader_init(&reader, bytes + used + sizeof(m), m.size);
      note_arrival(pool, m.job, m.index, m.index == NC_CASE_NAMES ? &reader : NULL);
      if (m.index != NC_CASE_NAMES) {
         void *mem_ctx = ralloc_context(NULL);
         deliver(pool, mem_ctx, nc_result_unpack(mem_ctx, &reader));
      }
   }
   received->size -= used;
   memmove(bytes, bytes + used, received->size);
}

static void
report_death(struct pool *pool, struct nc_worker_status *worker_status, int status)
{
   const struct nc_suite *suite = pool->suite;
   const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
   void *mem_ctx = ralloc_context(NULL);
   struct nc_result *result = nc_result_create(mem_ctx, worker_status->name);
   result->target = nc_job_target(suite, worker_status->job)->name;
   result->path = nc_job_source(suite, worker_status->job)->path;

   const char *how = signal ? ralloc_asprintf(result, "SIG%s", sigabbrev_np(signal))
                            : ralloc_asprintf(result, "status %d", WEXITSTATUS(status));
   if (worker_status->activity == NC_LOADING && signal && signal != SIGKILL) {
      result->status = NC_BAD_INPUT;
      result->reason = signal == SIGPROF
                          ? ralloc_asprintf(result, "%s: reading it takes too long", result->path)
                          : ralloc_asprintf(result, "%s: reading it ends in %s", result->path, how);
   } else {
      result->status = NC_CRASH;
      result->own_failure = true;
      result->reason = ralloc_asprintf(result, "its worker was ended by %s", how);
   }
   note_arrival(pool, worker_status->job, worker_status->index, NULL);
   nc_work_queue_finish(pool->queue, worker_status);
   deliver(pool, mem_ctx, result);
}

static void
retire_worker(struct pool *pool, unsigned i)
{
   close(pool->pipes[i].fd);
   pool->pipes[i].fd = -1;
   pool->running--;
   /* The worker is gone, but a compiler that it started may not be. */
   kill(-pool->workers[i].pid, SIGKILL);
   const int status = nc_wait(pool->workers[i].pid);
   if (pool->stopping || status == 0)
      return;

   if (pool->worker_statuses[i].activity != NC_IDLE)
      report_death(pool, &pool->worker_statuses[i], status);
   start_worker(pool, i);
}

static void
read_from_worker(struct pool *pool, unsigned i)
{
   struct util_dynarray *received = &pool->workers[i].received;
   const ssize_t size =
      read(pool->pipes[i].fd, util_dynarray_grow_bytes(received, READ_SIZE, 1), READ_SIZE);
   received->size -= READ_SIZE - MAX2(size, 0);
   take_whole_messages(pool, received);
   if (size == 0)
      retire_worker(pool, i);
}

static void
stop_workers(struct pool *pool)
{
   pool->stopping = true;
   for (unsigned i = 0; i < pool->size; i++) {
      if (pool->pipes[i].fd >= 0)
         kill(-pool->workers[i].pid, SIGKILL);
   }
}

static void
deliver_missing(const struct pool *pool, unsigned job, const char *name, const char *reason)
{
   struct nc_result *result = nc_result_create(ralloc_context(NULL), name);
   result->status = NC_MISSING;
   result->reason = reason;
   result->target = nc_job_target(pool->suite, job)->name;
   result->path = nc_job_source(pool->suite, job)->path;
   deliver(pool, ralloc_parent(result), result);
}

/* Returns whether anything of the job was left undone. */
static bool
report_undone(struct pool *pool, unsigned job)
{
   struct arrivals *arrivals = pool->arrivals[job];
   if (pool->heard_of[job] && !arrivals)
      return false;
   if (nc_interrupted())
      return true;

   if (!arrivals) {
      deliver_missing(pool, job,
                      ralloc_asprintf(pool, "%s/%s", nc_job_target(pool->suite, job)->name,
                                      nc_job_source(pool->suite, job)->name),
                      "the time ran out before the file was read");
      return true;
   }

   const char **names = arrivals->names.data;
   const unsigned count = util_dynarray_num_elements(&arrivals->names, const char *);
   util_dynarray_foreach(&arrivals->done, uint32_t, index) {
      if (*index < count)
         names[*index] = NULL;
   }
   bool any = false;
   for (unsigned i = 0; i < count; i++) {
      if (names[i])
         deliver_missing(pool, job, names[i],
                         pool->stopping ? "the time ran out" : "the file changed during the run");
      any |= names[i] != NULL;
   }
   return any;
}

static uint64_t
hash_modules(const struct nc_work_queue *queue)
{
   uint64_t hash = 1;
   for (unsigned job = 0; job < queue->num_jobs; job++) {
      if (!queue->jobs[job].loaded)
         return 0;
      hash = XXH64(&queue->jobs[job].module_hash, sizeof(uint64_t), hash);
   }
   return hash;
}

unsigned
nc_suite_run(const struct nc_suite *suite)
{
   const unsigned num_jobs = util_dynarray_num_elements(&suite->sources, struct nc_source) *
                             util_dynarray_num_elements(&suite->targets, const struct nc_target *);
   const size_t queue_size =
      sizeof(struct nc_work_queue) + num_jobs * sizeof(struct nc_work_queue_job);
   const double deadline = suite->time ? nc_now() + suite->time : INFINITY;

   struct pool *pool = rzalloc(NULL, struct pool);
   pool->suite = suite;
   pool->size = MAX2(suite->jobs, 1);
   pool->queue = nc_shared_alloc(queue_size);
   pool->queue->num_jobs = num_jobs;
   pool->worker_statuses = nc_shared_alloc(pool->size * sizeof(struct nc_worker_status));
   pool->heard_of = rzalloc_array(pool, bool, num_jobs);
   pool->arrivals = rzalloc_array(pool, struct arrivals *, num_jobs);
   pool->workers = rzalloc_array(pool, struct worker, pool->size);
   pool->pipes = rzalloc_array(pool, struct pollfd, pool->size);
   for (unsigned i = 0; i < pool->size; i++) {
      util_dynarray_init(&pool->workers[i].received, pool);
      start_worker(pool, i);
   }

   while (pool->running) {
      if (!pool->stopping && (nc_interrupted() || nc_now() >= deadline))
         stop_workers(pool);
      if (poll(pool->pipes, pool->size, POLL_MILLISECONDS) <= 0)
         continue;
      for (unsigned i = 0; i < pool->size; i++) {
         if (pool->pipes[i].fd >= 0 && pool->pipes[i].revents)
            read_from_worker(pool, i);
      }
   }

   unsigned undone = 0;
   for (unsigned job = 0; job < num_jobs; job++)
      undone += report_undone(pool, job);
   if (suite->modules_hash)
      *suite->modules_hash = hash_modules(pool->queue);
   nc_shared_free(pool->queue, queue_size);
   nc_shared_free(pool->worker_statuses, pool->size * sizeof(struct nc_worker_status));
   ralloc_free(pool);
   return undone;
}
