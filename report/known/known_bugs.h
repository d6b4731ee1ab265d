/* SPDX-License-Identifier: MIT */

/* The bugs that are listed for the Mesa version of this build. They decide how a finding is shown,
 * and never a status.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct nc_bug;
struct nc_summary;

struct nc_known_bug {
   const char *signature;
   const char *name; /* of its reproducer, or "" */
   const char *cause;
   const char *const *cases; /* the bundled ones that show it, and then NULL */
};

/* Ends with a row of zeros. Several bugs may have one signature. */
extern const struct nc_known_bug nc_known_bugs[];

/* Of the faults in docs/findings.md: those that Mesa neither knows nor intends, and the others. */
extern const unsigned nc_num_bugs_found, nc_num_bugs_mesa_knows;

/* The listed bug that a finding is, or NULL. A signature alone says too little: each of its cases
 * must be listed for that signature, or it must name one algebraic rule.
 */
const struct nc_known_bug *nc_find_known_bug(const struct nc_summary *summary,
                                             const struct nc_bug *bug);

/* Whether some listed bug has this signature. */
bool nc_signature_is_listed(const char *signature);

/* Prints those with `text` in their signature or name. Returns whether there are any. */
bool nc_list_known_bugs(FILE *stream, const char *text);
