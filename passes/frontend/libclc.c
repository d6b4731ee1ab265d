/* SPDX-License-Identifier: MIT */

/* The whole library takes a fifth of a second to translate, and in the heap it makes every fork
 * slow. So it is kept serialized, one piece for each function, and a case unpacks only what it
 * calls. That archive is cached on disk, for one build of nircheck.
 *
 * Mesa's optimisation of the library is left out. So every pass that touches a built-in does it
 * inside a case, where it is checked, and one archive serves all targets.
 */

#include "passes/frontend/libclc.h"

#include <malloc.h>

#include "corpus/spirv/spirv.h"
#include "hooks/steps.h"
#include "support/cache_file.h"
#include "support/tool.h"

#include "OpenCL.std.h"
#include "compiler/clc/nir_clc_helpers.h"
#include "nir_serialize.h"

static const nir_shader_compiler_options no_lowering;

static bool
is_open_coded(uint32_t instruction)
{
   return (instruction >= OpenCLstd_Vloadn && instruction <= OpenCLstd_Prefetch) ||
          instruction == OpenCLstd_Select || instruction == OpenCLstd_Bitselect;
}

bool
nc_libclc_needed(const struct nc_module *module)
{
   nc_foreach_spirv_instr(word, module->words, module->num_words) {
      const SpvOp op = nc_spirv_opcode(word);
      if ((op == SpvOpExtInst && !is_open_coded(word[4])) || op == SpvOpGroupAsyncCopy ||
          op == SpvOpGroupWaitEvents)
         return true;
   }
   return false;
}

static nir_function *
declare(nir_shader *shader, const nir_function *function)
{
   nir_function *found = nir_shader_get_function_for_name(shader, function->name);
   return found ? found : nir_function_clone(shader, function);
}

static nir_variable *
share_variable(nir_shader *shader, const nir_variable *var)
{
   nir_foreach_variable_in_shader(other, shader) {
      if (!strcmp(other->name, var->name))
         return other;
   }
   nir_variable *copy = nir_variable_clone(var, shader);
   nir_shader_add_variable(shader, copy);
   return copy;
}

/* Copies a function, with the variables that it uses and declarations of those that it calls. */
static void
copy_function(nir_shader *shader, const nir_function *function)
{
   nir_function_impl *impl = nir_function_impl_clone(shader, function->impl);
   nir_function_set_impl(declare(shader, function), impl);
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_call) {
            nir_call_instr *call = nir_instr_as_call(instr);
            call->callee = declare(shader, call->callee);
         } else if (instr->type == nir_instr_type_deref) {
            nir_deref_instr *deref = nir_instr_as_deref(instr);
            if (deref->deref_type == nir_deref_type_var && nir_variable_is_global(deref->var))
               deref->var = share_variable(shader, deref->var);
         }
      }
   }
}

static nir_shader *
create_library(void *mem_ctx)
{
   return nir_shader_create(mem_ctx, MESA_SHADER_KERNEL, &no_lowering);
}

/* Writes `shader` after its size, and frees it. */
static void
write_piece(struct blob *archive, nir_shader *shader)
{
   struct blob piece;
   blob_init(&piece);
   nir_serialize(&piece, shader, false);
   blob_write_uint64(archive, piece.size);
   blob_write_bytes(archive, piece.data, piece.size);
   blob_finish(&piece);
   ralloc_free(shader);
}

static struct blob_reader
next_piece(struct blob_reader *archive)
{
   const size_t size = blob_read_uint64(archive);
   struct blob_reader piece;
   blob_reader_init(&piece, blob_read_bytes(archive, size), size);
   return piece;
}

/* The archive is the declarations, and then each function's name and piece. */
static void
write_archive(struct blob *archive, nir_shader *whole)
{
   unsigned number = 0;
   nir_foreach_variable_in_shader(var, whole)
      var->name = ralloc_asprintf(whole, "%s_%u", var->name ? var->name : "libclc", number++);

   nir_shader *declarations = create_library(NULL);
   nir_foreach_function(function, whole)
      nir_function_clone(declarations, function);

   write_piece(archive, declarations);
   nir_foreach_function_with_impl(function, impl, whole) {
      nir_shader *piece = create_library(NULL);
      copy_function(piece, function);
      blob_write_string(archive, function->name);
      write_piece(archive, piece);
   }
}

/* Each program has one file, which its next build replaces. */
static char *
cache_path(void *mem_ctx, unsigned bits)
{
   char *program = realpath("/proc/self/exe", NULL);
   const char *key = ralloc_asprintf(mem_ctx, "libclc %u %s", bits, program ? program : "");
   free(program);
   return nc_cache_file_path(mem_ctx, key, strlen(key));
}

static bool
get_archive(void *mem_ctx, const struct spirv_to_nir_options *options, unsigned bits,
            struct blob_reader *archive)
{
   const char *path = cache_path(mem_ctx, bits);
   if (nc_cache_file_read(mem_ctx, path, archive))
      return true;

   nir_shader *whole = nir_load_libclc_shader(bits, NULL, options, &no_lowering, false);
   if (!whole)
      return false;

   struct util_dynarray dependencies = nc_array(whole);
   nc_add_words(
      &dependencies, "/proc/self/exe",
      bits == 64 ? NC_LIBCLC_DIR "/spirv64-mesa3d-.spv" : NC_LIBCLC_DIR "/spirv-mesa3d-.spv", NULL);
   struct blob entry;
   nc_cache_file_begin(&entry, &dependencies);
   const size_t start = entry.size;
   write_archive(&entry, whole);
   nc_cache_file_write(path, &entry);

   blob_reader_init(archive, ralloc_memdup(mem_ctx, entry.data, entry.size), entry.size);
   blob_skip_bytes(archive, start);
   blob_finish(&entry);
   ralloc_free(whole);
   malloc_trim(0);
   return true;
}

static struct nc_libclc *
open_library(const struct spirv_to_nir_options *options, unsigned bits)
{
   struct nc_libclc *library = rzalloc(NULL, struct nc_libclc);
   struct blob_reader archive;
   if (!get_archive(library, options, bits, &archive)) {
      ralloc_free(library);
      return NULL;
   }

   struct blob_reader declarations = next_piece(&archive);
   library->declarations = nir_deserialize(library, &no_lowering, &declarations);
   library->pieces = _mesa_string_hash_table_create(library);
   while (archive.current < archive.end) {
      const char *name = blob_read_string(&archive);
      struct blob_reader *piece = ralloc(library, struct blob_reader);
      *piece = next_piece(&archive);
      _mesa_hash_table_insert(library->pieces, name, piece);
   }
   return library;
}

const struct nc_libclc *
nc_libclc_open(const struct spirv_to_nir_options *options)
{
   static const struct nc_libclc *opened[2];
   const unsigned bits = nir_address_format_bit_size(options->global_addr_format);
   if (!opened[bits == 64]) {
      const bool paused = nc_pause_observers(true);
      opened[bits == 64] = open_library(options, bits);
      nc_pause_observers(paused);
   }
   return opened[bits == 64];
}

nir_shader *
nc_libclc_extract(void *mem_ctx, const struct nc_libclc *library, const nir_shader *caller)
{
   const bool paused = nc_pause_observers(true);
   nir_shader *extract = create_library(mem_ctx);
   nir_foreach_function(function, caller) {
      if (!function->impl && function->name)
         declare(extract, function);
   }

   /* Copying a function appends those that it calls to this very list. */
   nir_foreach_function(function, extract) {
      const struct hash_entry *entry = _mesa_hash_table_search(library->pieces, function->name);
      if (!entry)
         continue;
      struct blob_reader reader = *(const struct blob_reader *)entry->data;
      nir_shader *piece = nir_deserialize(NULL, &no_lowering, &reader);
      copy_function(extract, nir_shader_get_function_for_name(piece, function->name));
      ralloc_free(piece);
   }
   nc_pause_observers(paused);
   return extract;
}
