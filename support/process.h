/* SPDX-License-Identifier: MIT */

/* Child processes that never outlive us, and the user's interrupt. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct blob;
struct blob_reader;

/* From now on SIGINT and SIGTERM only set the flag that nc_interrupted() reads, in this process
 * and all that it forks, and break blocking calls.
 */
void nc_catch_interrupts(void);
bool nc_interrupted(void);

/* fork(), for a child that is killed when its parent dies. Ends the process if it cannot. */
pid_t nc_fork(void);

/* Waits for a child and returns its wait status. */
int nc_wait(pid_t pid);

struct nc_child_limits {
   unsigned cpu_seconds; /* or 0 */
   bool quiet;           /* its output goes nowhere, and it dumps no core */
};

/* Calls fn in a child, and returns the child's exit status, which is what fn returns, or
 * NC_CHILD_DIED. If `answer` is given, fn gets a blob, and `answer` then reads a copy of that in
 * `mem_ctx`. The blob is in shared memory: the child's own children may write to it, and what is
 * written outlives an _exit() or a crash. An answer too big for it counts as a death.
 */
#define NC_CHILD_DIED (-2)
int nc_call_in_child(int (*fn)(void *data, struct blob *answer), void *data,
                     struct nc_child_limits limits, void *mem_ctx, struct blob_reader *answer);

/* Zeroed memory that later children share with us. */
void *nc_shared_alloc(size_t size);
void nc_shared_free(void *memory, size_t size);

/* An empty blob in such memory. */
struct blob *nc_shared_blob_create(void);
void nc_shared_blob_destroy(struct blob *blob);

/* Has SIGPROF end this process after so much more CPU time. 0 lifts the limit. */
void nc_limit_cpu_time(unsigned seconds);

/* A monotonic clock, in seconds. */
double nc_now(void);

/* Prints "cannot WHAT" with errno's cause, and exits with 2. */
_Noreturn void nc_give_up(const char *what);
