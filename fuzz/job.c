/* SPDX-License-Identifier: MIT */

#include "fuzz/job.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/process.h"

#include "util/blob.h"

/* CPU time for making one case, which may have to load libclc. */
#define MAKING_SECONDS 10

/* Every case forks the worker twice, which must stay cheap. */
#define MAX_WORKER_HEAP (8 << 20)

struct nc_worker_slot {
   pid_t pid; /* of the worker, or 0 */
   int socket;
   struct nc_fuzz_job job;
   char signature[1024];

   volatile bool in_mesa;
   size_t size; /* of the answer; 0 until it is whole */
   struct nc_coverage coverage;
   _Alignas(8) uint8_t answer[32 << 20];
};

struct nc_worker_slot *
nc_worker_slot_create(void)
{
   return nc_shared_alloc(sizeof(struct nc_worker_slot));
}

void
nc_worker_slot_clear(struct nc_worker_slot *slot)
{
   if (!slot->pid)
      return;
   kill(slot->pid, SIGKILL);
   nc_wait(slot->pid);
   close(slot->socket);
   slot->pid = 0;
}

void
nc_worker_slot_destroy(struct nc_worker_slot *slot)
{
   nc_worker_slot_clear(slot);
   nc_shared_free(slot, sizeof(*slot));
}

static const char *
case_name(void *mem_ctx, const struct nc_fuzz_job *job, const struct nc_target *target)
{
   return ralloc_asprintf(mem_ctx, "%s/fuzz/%" PRIu64 "/%06" PRIu64, target->name, job->seed,
                          job->run);
}

static void
limit_cpu_time(unsigned seconds)
{
   setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static struct nc_made_case
make(void *mem_ctx, const struct nc_fuzz_job *job, struct nc_worker_slot *slot)
{
   uint8_t bytes[NC_INPUT_BYTES];
   nc_recipe_expand(&job->recipe, bytes);
   limit_cpu_time(MAKING_SECONDS);
   struct nc_made_case made =
      nc_make_case(mem_ctx, job->plan, bytes, sizeof(bytes), &slot->in_mesa);
   limit_cpu_time(0);
   made.c.name = case_name(mem_ctx, job, made.c.pipeline.target);
   return made;
}

static struct nc_result *
run(void *mem_ctx, struct nc_made_case *made, struct nc_worker_slot *slot)
{
   if (made->error || made->discarded) {
      struct nc_result *result = nc_result_create(mem_ctx, made->c.name);
      result->status = made->error ? NC_BAD_INPUT : NC_SKIP;
      result->reason = made->error ? made->error : made->discarded;
      return result;
   }
   made->c.on_step = nc_cover_step;
   made->c.data = &slot->coverage;
   struct nc_result *result = nc_case_run(mem_ctx, &made->c);
   nc_result_warn_if_not_compared(result, made->c.checks);
   return result;
}

static const struct nc_reduction *
reduce(void *mem_ctx, struct nc_made_case *made, const struct nc_fuzz_job *job)
{
   static const struct nc_reduction gone = {.error = "it did not show again"};
   if (made->error || made->discarded)
      return &gone;
   struct nc_case again = made->c;
   again.until = job->signature;
   const struct nc_finding *finding = nc_result_find(nc_case_run(mem_ctx, &again), job->signature);
   if (!finding || strcmp(finding->signature, job->signature) != 0)
      return &gone;
   return nc_reduce(mem_ctx, &made->c, finding, &job->reduce);
}

/* Returns whether the worker is fit for another. */
static bool
do_job(struct nc_worker_slot *slot)
{
   const struct nc_fuzz_job *job = &slot->job;
   void *mem_ctx = ralloc_context(NULL);
   struct nc_made_case made = make(mem_ctx, job, slot);

   struct blob blob;
   blob_init_fixed(&blob, slot->answer, sizeof(slot->answer));
   if (job->signature)
      nc_reduction_pack(&blob, reduce(mem_ctx, &made, job));
   else
      nc_result_pack(&blob, run(mem_ctx, &made, slot));
   slot->size = blob.out_of_memory ? 0 : blob.size;
   if (made.discarded) /* A pass may have been stopped half way. */
      return false;
   ralloc_free(mem_ctx);
   return true;
}

static size_t
heap_size(void)
{
   const struct mallinfo2 heap = mallinfo2();
   return heap.arena + heap.hblkhd;
}

/* A byte asks for the job on the bench, and a byte or the worker's end says that it is done. */
static NORETURN void
serve(struct nc_worker_slot *slot, int socket)
{
   const size_t limit = heap_size() + MAX_WORKER_HEAP;
   char byte;
   while (read(socket, &byte, 1) == 1 && do_job(slot) && heap_size() < limit &&
          write(socket, &byte, 1) == 1)
      ;
   _exit(0);
}

static void
start_worker(struct nc_worker_slot *slot)
{
   int ends[2];
   if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      nc_give_up("make a socket");
   const pid_t pid = nc_fork();
   if (!pid)
      serve(slot, ends[1]);
   close(ends[1]);
   slot->pid = pid;
   slot->socket = ends[0];
}

int
nc_fuzz_job_start(const struct nc_fuzz_job *job, struct nc_worker_slot *slot)
{
   slot->job = *job;
   if (job->signature) {
      snprintf(slot->signature, sizeof(slot->signature), "%s", job->signature);
      slot->job.signature = slot->signature;
   }
   slot->in_mesa = false;
   slot->size = 0;
   memset(&slot->coverage, 0, sizeof(slot->coverage));

   if (!slot->pid)
      start_worker(slot);
   send(slot->socket, "", 1, MSG_NOSIGNAL);
   return slot->socket;
}

void
nc_fuzz_job_end(struct nc_worker_slot *slot)
{
   char byte;
   if (read(slot->socket, &byte, 1) != 1)
      nc_worker_slot_clear(slot);
}

struct nc_result *
nc_fuzz_job_result(void *mem_ctx, const struct nc_fuzz_job *job, const struct nc_worker_slot *slot)
{
   if (slot->size) {
      struct blob_reader reader;
      blob_reader_init(&reader, slot->answer, slot->size);
      return nc_result_unpack(mem_ctx, &reader);
   }

   const struct nc_target *target = *(const struct nc_target **)job->plan->suite->targets.data;
   struct nc_result *result = nc_result_create(mem_ctx, "");
   result->name = case_name(result, job, target);
   result->own_failure = !slot->in_mesa;
   result->status = slot->in_mesa ? NC_SKIP : NC_CRASH;
   result->reason = slot->in_mesa ? NC_FAILED_ON_THE_WAY : "nircheck died while making this case";
   return result;
}

const struct nc_coverage *
nc_fuzz_job_coverage(const struct nc_worker_slot *slot)
{
   return &slot->coverage;
}

struct nc_reduction *
nc_fuzz_job_reduction(void *mem_ctx, const struct nc_worker_slot *slot)
{
   if (!slot->size) {
      struct nc_reduction *reduction = rzalloc(mem_ctx, struct nc_reduction);
      reduction->error = nc_stop_text(NC_STOP_DIED);
      return reduction;
   }
   struct blob_reader reader;
   blob_reader_init(&reader, slot->answer, slot->size);
   return nc_reduction_unpack(mem_ctx, &reader);
}
