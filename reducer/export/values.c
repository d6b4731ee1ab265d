/* SPDX-License-Identifier: MIT */

/* What an exported test asserts for a wrong result. It cannot run the shader, so it has Mesa fold
 * the constants, and looks at what is stored.
 *
 * The *.inc files are statements of such a test. They are compiled here as well, so that a test
 * claims to show the bug only if it is seen to object to what the pass really left.
 */
#include "ir/shader.h"
#include "ir/text/io.h"
#include "ir/trap.h"
#include "reducer/export/parts.h"

#include "io_values_text.h"
#include "stored_bytes_text.h"

#include <inttypes.h>

#define MAX_ROUNDS 100
#define MAX_UNROLLED 64
#define IO_WORDS 1024
#define NOT_WRITTEN 0xdededede
#define NOT_CONSTANT 0xffffffff

/* What the shaders have, and so which passes it takes to fold them. */
enum {
   HAS_LOCALS = 1 << 0,
   HAS_GLOBALS = 1 << 1,
   HAS_COPIES = 1 << 2,
   HAS_BRANCHES = 1 << 3,
   HAS_LOOPS = 1 << 4,
   HAS_IO_VARIABLES = 1 << 5,
};

#define FOLDING(pass, needs)                                                                       \
   {                                                                                               \
#pass, pass, needs                                                                           \
   }
static const struct {
   const char *name;
   bool (*run)(nir_shader *);
   unsigned needs; /* any of these; or 0 */
} folding[] = {
   FOLDING(nir_lower_var_copies, HAS_COPIES),
   FOLDING(nir_lower_global_vars_to_local, HAS_GLOBALS),
   FOLDING(nir_lower_vars_to_ssa, HAS_LOCALS | HAS_GLOBALS),
   FOLDING(nir_opt_copy_prop_vars, HAS_LOCALS | HAS_GLOBALS),
   FOLDING(nir_opt_copy_prop, 0),
   FOLDING(nir_opt_constant_folding, 0),
   FOLDING(nir_opt_dead_cf, HAS_BRANCHES),
   FOLDING(nir_opt_remove_phis, HAS_BRANCHES),
   FOLDING(nir_opt_dce, HAS_BRANCHES),
   FOLDING(nir_opt_loop_unroll, HAS_LOOPS),
};

/* A ralloc context. */
struct oracle {
   const struct nc_export *export;
   /* The shader, or a producer and its consumer; each list ends at a NULL. */
   const nir_shader *before[3], *after[3];
   unsigned has;
   nir_shader_compiler_options options;
   const char *assertion;
};

static unsigned
survey(const nir_shader *shader)
{
   unsigned has = 0;
   nc_foreach_instr(instr, shader) {
      const nir_variable_mode modes =
         instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr)->modes : 0;
      has |= modes & nir_var_function_temp ? HAS_LOCALS : 0;
      has |= modes & nir_var_shader_temp ? HAS_GLOBALS : 0;
      has |= modes & (nir_var_shader_in | nir_var_shader_out) ? HAS_IO_VARIABLES : 0;
      if (instr->type == nir_instr_type_intrinsic &&
          nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_copy_deref)
         has |= HAS_COPIES;
      for (const nir_cf_node *node = instr->block->cf_node.parent; node->parent;
           node = node->parent)
         has |= HAS_BRANCHES | (node->type == nir_cf_node_loop ? HAS_LOOPS : 0);
   }
   return has;
}

static bool
is_needed(const struct oracle *o, unsigned pass)
{
   return !folding[pass].needs || (folding[pass].needs & o->has);
}

static bool
fold_once(const struct oracle *o, nir_shader *shader)
{
   bool progress = false;
   for (unsigned i = 0; i < ARRAY_SIZE(folding); i++)
      progress |= is_needed(o, i) && folding[i].run(shader);
   return progress;
}

static char *
fold_once_source(struct oracle *o, const char *format)
{
   char *text = ralloc_strdup(o, "");
   for (unsigned i = 0; i < ARRAY_SIZE(folding); i++) {
      if (is_needed(o, i))
         ralloc_asprintf_append(&text, format, folding[i].name);
   }
   return text;
}

static bool
takes_rounds(const struct oracle *o)
{
   return o->has & ~HAS_IO_VARIABLES;
}

static const char *
unroll_source(const struct oracle *o)
{
   return o->has & HAS_LOOPS ? "this->options.max_unroll_iterations = 64;\n" : "";
}

static const char *
fold_source(struct oracle *o)
{
   if (!takes_rounds(o))
      return fold_once_source(o, "%s(b->shader);\n");
   return ralloc_asprintf(o, "%sdo {\n   progress = false;\n%s} while (progress);\n",
                          unroll_source(o), fold_once_source(o, "   progress |= %s(b->shader);\n"));
}

static nir_shader *
copy_of(struct oracle *o, const nir_shader *shader)
{
   nir_shader *copy = nir_shader_clone(o, shader);
   copy->options = &o->options;
   return copy;
}

static bool
is_one_block(nir_shader *shader)
{
   return exec_list_is_singular(&nir_shader_get_entrypoint(shader)->body);
}

static nir_shader *
folded(struct oracle *o, const nir_shader *shader)
{
   nir_shader *copy = copy_of(o, shader);
   for (unsigned round = 0; round < MAX_ROUNDS; round++) {
      if (!fold_once(o, copy) || !takes_rounds(o))
         return copy;
   }
   return NULL;
}

/* The shader's last instruction, if that is a store which can be seen from outside. */
static nir_intrinsic_instr *
last_store(nir_shader *shader)
{
   nir_instr *last = nir_block_last_instr(nir_impl_last_block(nir_shader_get_entrypoint(shader)));
   if (!last || last->type != nir_instr_type_intrinsic)
      return NULL;
   nir_intrinsic_instr *store = nir_instr_as_intrinsic(last);
   if (store->intrinsic == nir_intrinsic_store_deref &&
       nir_deref_mode_may_be(nir_src_as_deref(store->src[0]),
                             nir_var_function_temp | nir_var_shader_temp))
      return NULL;
   return nir_intrinsic_has_write_mask(store) ? store : NULL;
}

/* Where Mesa cannot fold the first shader, or does so wrongly, its one value is what the
 * interpreter has seen.
 */
static bool
value_that_ran(const struct oracle *o, const nir_def *stored, uint64_t *value)
{
   const char *was = strstr(o->export->finding->message, " was 0x");
   unsigned stores = 0;
   nc_foreach_instr(instr, o->before[0]) {
      stores += instr->type == nir_instr_type_intrinsic &&
                !nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].has_dest;
   }
   if (!was || stores != 1 || stored->num_components != 1)
      return false;

   char *end;
   const char *digits = was + strlen(" was 0x");
   *value = strtoull(digits, &end, 16);
   return (end - digits) * 4 == stored->bit_size;
}

static void
try_last_store(void *data)
{
   struct oracle *o = data;
   nir_shader *before = folded(o, o->before[0]), *after = folded(o, o->after[0]);
   nir_intrinsic_instr *old = before ? last_store(before) : NULL;
   nir_intrinsic_instr *new = after ? last_store(after) : NULL;
   if (!old || !new || old->intrinsic != new->intrinsic ||
       old->num_components != new->num_components ||
       memcmp(old->const_index, new->const_index, sizeof(old->const_index)) != 0)
      return;

   const unsigned src = old->intrinsic == nir_intrinsic_store_deref;
   u_foreach_bit(i, nir_intrinsic_write_mask(old)) {
      const nir_scalar right = nir_scalar_resolved(old->src[src].ssa, i);
      const nir_scalar found = nir_scalar_resolved(new->src[src].ssa, i);
      uint64_t expected = nir_scalar_is_const(right) ? nir_scalar_as_uint(right) : 0;
      const bool is_known = nir_scalar_is_const(right) &&
                            strcmp(o->export->finding->pass, "nir_opt_constant_folding") != 0;
      if (right.def->bit_size != found.def->bit_size ||
          (!is_known && !value_that_ran(o, old->src[src].ssa, &expected)))
         continue;
      if (nir_scalar_is_const(found) ? nir_scalar_as_uint(found) != expected
                                     : nir_scalar_is_undef(found)) {
         o->assertion = ralloc_asprintf(
            o,
            "%snir_instr *store = nir_block_last_instr(nir_impl_last_block(b->impl));\n"
            "nir_scalar stored = nir_scalar_resolved(nir_instr_as_intrinsic(store)->src[%u].ssa, "
            "%u);\n"
            "ASSERT_TRUE(nir_scalar_is_const(stored));\n"
            "EXPECT_EQ(nir_scalar_as_uint(stored), 0x%" PRIx64 "u);\n",
            fold_source(o), src, i, expected);
         return;
      }
   }
}

/* In order and in hexadecimal. A byte is "uu" if it is undefined, and "??" if it is not known. */
static const char *
stored_bytes(nir_shader *shader)
{
   if (!shader || !is_one_block(shader))
      return "??";
#include "reducer/export/stored_bytes.inc"
   return stored;
}

/* A correct pass may merge or drop stores, so only a difference in place counts, or that one side
 * has no store.
 */
static void
try_all_stores(void *data)
{
   struct oracle *o = data;
   const char *expected = stored_bytes(folded(o, o->before[0]));
   const char *found = stored_bytes(folded(o, o->after[0]));
   if (strpbrk(expected, "?u") || strchr(found, '?') || !strcmp(expected, found) ||
       (*found && *expected && strlen(found) != strlen(expected)))
      return;
   o->assertion =
      ralloc_asprintf(o,
                      "%s\n/* The bytes that are stored, in order. */\n"
                      "nir_shader *shader = b->shader;\n%sEXPECT_STREQ(stored, \"%s\");\n",
                      fold_source(o), stored_bytes_text, expected);
}

static int
count_slots(const glsl_type *type, UNUSED bool bindless)
{
   return glsl_count_attribute_slots(type, false);
}

/* `out` gets a word for each component of each location. Returns false if that cannot be told. */
static bool
fold_stages(struct oracle *o, const nir_shader *const *stages, uint32_t out[IO_WORDS])
{
   uint32_t in[IO_WORDS];
   for (unsigned i = 0; i < IO_WORDS; i++)
      out[i] = fui(2 + i);
   for (; *stages; stages++) {
      nir_shader *shader = copy_of(o, *stages);
      memcpy(in, out, sizeof(in));
      memset(out, NOT_WRITTEN & 0xff, sizeof(in));
      bool progress = true;
      for (unsigned round = 0; progress && round < MAX_ROUNDS; round++) {
         progress = fold_once(o, shader);
         if (o->has & HAS_IO_VARIABLES)
            progress |=
               nir_lower_io(shader, nir_var_shader_in | nir_var_shader_out, count_slots, 0);
#include "reducer/export/io_values.inc"
      }
      if (progress || !is_one_block(shader))
         return false;
   }
   return true;
}

static const char *
stages_source(struct oracle *o)
{
   char *round = fold_once_source(o, "progress |= %s(shader);\n");
   if (o->has & HAS_IO_VARIABLES) {
      ralloc_strcat(&round, "progress |= nir_lower_io(shader, "
                            "(nir_variable_mode)(nir_var_shader_in | nir_var_shader_out),\n"
                            "   [](const glsl_type *type, bool) { return "
                            "(int)glsl_count_attribute_slots(type, false); },\n"
                            "   (nir_lower_io_options)0);\n");
   }
   return ralloc_asprintf(o,
                          "/* Fold with a constant for each input. These have 32 bits for each "
                          "component of each slot. */\n"
                          "uint32_t in[%u], out[%u];\n"
                          "for (unsigned i = 0; i < ARRAY_SIZE(out); i++)\n"
                          "   out[i] = fui(2 + i);\n"
                          "%s"
                          "for (nir_shader *shader : {%sb->shader}) {\n"
                          "   memcpy(in, out, sizeof(in));\n"
                          "   memset(out, 0x%x, sizeof(out));\n"
                          "   do {\n"
                          "      progress = false;\n%s%s"
                          "   } while (progress);\n"
                          "}\n",
                          IO_WORDS, IO_WORDS, unroll_source(o), o->before[1] ? "producer, " : "",
                          NOT_WRITTEN & 0xff, nc_indented(o, round, 2),
                          nc_indented(o, io_values_text, 2));
}

/* An output that is no constant any more counts only if the finding says that it is undefined. */
static void
try_outputs(void *data)
{
   struct oracle *o = data;
   uint32_t expected[IO_WORDS], found[IO_WORDS];
   if (!fold_stages(o, o->before, expected) || !fold_stages(o, o->after, found))
      return;

   const mesa_shader_stage stage = o->before[o->before[1] != NULL]->info.stage;
   for (unsigned i = 0; i < IO_WORDS; i++) {
      if (expected[i] == found[i] || expected[i] == NOT_WRITTEN || expected[i] == NOT_CONSTANT ||
          (found[i] == NOT_CONSTANT && o->export->finding->check != NC_CHECK_MEMORY))
         continue;
      const char *name = nc_location_name(stage, nir_var_shader_out, i / 4);
      o->assertion =
         ralloc_asprintf(o, "%sEXPECT_EQ(out[%s * 4 + %u], 0x%xu);\n", stages_source(o),
                         name ? name : ralloc_asprintf(o, "%u", i / 4), i % 4, expected[i]);
      return;
   }
}

static void
try_with_inputs(void *data)
{
   struct oracle *o = data;
   nir_shader *before = copy_of(o, o->before[0]), *after = copy_of(o, o->after[0]);
   const char *inputs = nc_give_loads_their_values(o, o->export, before, after);
   if (!inputs)
      return;

   o->before[0] = before;
   o->after[0] = after;
   try_last_store(o);
   if (!o->assertion)
      try_all_stores(o);
   if (o->assertion)
      o->assertion = ralloc_asprintf(o, "%s%s", inputs, o->assertion);
}

struct nc_test_assertion
nc_values_assertion(void *mem_ctx, const struct nc_export *export)
{
   struct oracle *o = rzalloc(mem_ctx, struct oracle);
   *o = (struct oracle){export, .before = {export->before, export->consumer},
                        .options.max_unroll_iterations = MAX_UNROLLED};
   bool is_read = true;
   for (unsigned i = 0; o->before[i]; i++) {
      o->after[i] = nc_export_after(o, export, i);
      is_read &= o->after[i] && exec_list_is_singular(&o->before[i]->functions);
      o->has |= is_read ? survey(o->before[i]) | survey(o->after[i]) : 0;
   }

   struct nc_assertion failure;
   if (is_read && !export->consumer)
      nc_trap(try_last_store, o, &failure);
   if (is_read && !export->consumer && !o->assertion)
      nc_trap(try_all_stores, o, &failure);
   if (is_read && nc_is_graphics(export->before) && !o->assertion)
      nc_trap(try_outputs, o, &failure);
   if (is_read && !export->consumer && !o->assertion)
      nc_trap(try_with_inputs, o, &failure);
   return o->assertion ? nc_asserting(ralloc_asprintf(o, "\n%s", o->assertion))
                       : nc_cannot_state("the fault shows only when the shader is run, and "
                                         "folding its constants is not enough");
}
