/* SPDX-License-Identifier: MIT */

/* Our own NIR_PASS, on a Mesa whose macro tells hooks/ too little. */
#pragma once

#if NC_LACKS_PROGRESS_HOOKS
#define NC_STRING(text) #text
#define NC_LINE(line) NC_STRING(line)
#undef NIR_PASS
#define NIR_PASS(progress, nir, pass, ...)                                                         \
   do {                                                                                            \
      UNUSED bool _;                                                                               \
      if (nc_pass_begin(#pass, NULL, nir) &&                                                       \
          nc_pass_end(nir, pass(nir, ##__VA_ARGS__), "in " __FILE__ ":" NC_LINE(__LINE__)))        \
         progress = true;                                                                          \
   } while (0)
#endif
