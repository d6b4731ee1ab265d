/* SPDX-License-Identifier: MIT */

/* Child processes that never outlive us, and the user's interrupt. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* From now on SIGINT and SIGTERM only set the flag that nc_interrupted() reads, in this process
 * and all that it forks, and break blocking calls.
 */
void nc_catch_interrupts(void);
bool nc_interrupted(void);

/* fork(), for a child that is killed when its parent dies. Ends the process if it cannot. */
pid_t nc_fork(void);

/* Waits for a child and returns its wait status. */
int nc_wait(pid_t pid);

/* Zeroed memory that later children share with us. */
void *nc_shared_alloc(size_t size);
void nc_shared_free(void *memory, size_t size);

/* Has SIGPROF end this process after so much more CPU time. 0 lifts the limit. */
void nc_limit_cpu_time(unsigned seconds);

/* A monotonic clock, in seconds. */
double nc_now(void);

/* Prints "cannot WHAT" with errno's cause, and exits with 2. */
_Noreturn void nc_give_up(const char *what);
