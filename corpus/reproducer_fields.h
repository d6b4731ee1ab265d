/* SPDX-License-Identifier: MIT */

/* Everything but the NIR is in comments, so the whole file is also plain NIR text. A field is
 * "# key: value", or "# key:" and then lines that start with '#' and three spaces. Any other
 * comment is the user's, and is passed over. In version 2, some fields come once for each stage.
 */
#pragma once

#include "corpus/reproducer.h"
#include "support/enum_name.h"

#define HEADING "# nircheck reproducer "
#define SHADER_HEADING "# nircheck shader "
#define INDENT "#   "

enum type {
   LINE,
   TEXT,
   NUMBER,
   SECONDS,
   FLAG,
   METADATA,
   STAGES,
   INTERFACE,
   LAUNCH
};

/* clang-format off */
#define FIELD(key, type, member) {key, type, offsetof(struct nc_reproducer, member), false}
#define EACH(key, type, member) {key, type, offsetof(struct nc_reproducer, member), true}
/* clang-format on */

/* In the order of the file. The NIR stands before the carrier's fields. */
static const struct field {
   const char *key;
   enum type type;
   size_t offset;
   bool per_stage; /* the member is an array of pointers */
} fields[] = {
   FIELD("signature", LINE, signature),
   FIELD("check", LINE, check),
   FIELD("message", LINE, message),
   FIELD("mesa", LINE, mesa),
   FIELD("case", LINE, origin),
   FIELD("target", LINE, target),
   FIELD("address-bits", NUMBER, address_bits),
   FIELD("natural-arg-align", FLAG, natural_arg_align),
   FIELD("passes", LINE, carrier.passes),
   FIELD("no-front-end", FLAG, carrier.no_front_end),
   FIELD("seed", NUMBER, seed),
   FIELD("timeout", SECONDS, timeout),
   FIELD("memory", NUMBER, megabytes),
   FIELD("step", LINE, step),
   FIELD("location", LINE, location),
   FIELD("follows", LINE, follows),
   FIELD("call", LINE, chain),
   FIELD("stages", STAGES, stages),
   FIELD("metadata", METADATA, metadata),
   EACH("bindings", INTERFACE, interfaces),
   FIELD("launch", LAUNCH, launch),
   EACH("carrier-entry", LINE, carrier.entry),
   EACH("carrier-bindings", INTERFACE, carrier.interfaces),
   FIELD("carrier-launch", LAUNCH, carrier.launch),
   FIELD("carrier-nir", TEXT, carrier.nir),
   FIELD("carrier-shader-test", TEXT, carrier.shader_test),
   EACH("carrier-spirv", TEXT, carrier.spirv),
};

#define KIND(name) NC_NAME(#name, nir_metadata_##name)
static const struct nc_enum_name metadata_names[] = {
   KIND(block_index), KIND(dominance),  KIND(live_defs),     KIND(loop_analysis),
   KIND(instr_index), KIND(divergence), KIND(dominance_lca), {0},
};

static inline const char *
next_line(const char *line)
{
   line += strcspn(line, "\n");
   return *line ? line + 1 : line;
}
