/* SPDX-License-Identifier: MIT */

/* For bench_coverage.py. Every case is a process that ends without writing gcov's counters, so they
 * are moved to memory that all processes share, and the main one writes them as it exits.
 */

#include <stdlib.h>
#include <sys/mman.h>

extern char counters_start[], counters_end[];

__attribute__((constructor)) static void
share_counters(void)
{
   if (mmap(counters_start, counters_end - counters_start, PROT_READ | PROT_WRITE,
            MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
      abort();
}
