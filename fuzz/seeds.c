/* SPDX-License-Identifier: MIT */

/* A seed file is an error message, which is mostly empty, and then a list of records, one for each
 * shader; the stages of a pipeline follow one another. It holds
 * serialized NIR, so it is good for one build only: a campaign starts with none.
 */

#include "fuzz/seeds.h"

#include <unistd.h>

#include "fuzz/vary.h"
#include "ir/shader.h"
#include "passes/chain/chain.h"
#include "passes/table/properties.h"
#include "support/file.h"
#include "support/process.h"

#include "nir_serialize.h"

#define MAX_INSTRUCTIONS 500
#define SHADERS_PER_ENTRY 8
#define MAX_ENTRIES 16

struct collector {
   struct blob *records; /* shared with the case's child; each begins with its size */
   const char *launch;
   bool before_binding;
   unsigned stages, kept; /* of a graphics pipeline: how many it has, and how many were usable */
};

/* The mutators are written for SSA form and 1-bit Booleans. */
static bool
is_mutable(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic)
      return nir_instr_as_intrinsic(instr)->intrinsic != nir_intrinsic_decl_reg;
   if (instr->type != nir_instr_type_alu)
      return true;

   /* b2b32 is how a Boolean goes to memory, long before the others are lowered. */
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (nir_alu_type_get_base_type(info->output_type) == nir_type_bool && !info->is_conversion)
      return alu->def.bit_size == 1;
   return alu->op != nir_op_b32csel;
}

static bool
is_all_mutable(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         const nir_if *branch = nir_block_get_following_if(block);
         if (branch && branch->condition.ssa->bit_size != 1)
            return false;
         nir_foreach_instr(instr, block) {
            if (!is_mutable(instr))
               return false;
         }
      }
   }
   return true;
}

static bool
is_usable(nir_shader *shader)
{
   return nc_entry_impl(shader) && nc_count_instrs(shader) <= MAX_INSTRUCTIONS &&
          !shader->printf_info_count && nir_shader_fully_linked(shader) &&
          !nc_shader_has(shader, NC_PROPERTY_UNSTRUCTURED, NC_WHOLE_SHADER) &&
          !nc_shader_has(shader, NC_PROPERTY_CONTINUE_CONSTRUCTS, NC_WHOLE_SHADER) &&
          is_all_mutable(shader);
}

static void
collect(struct collector *collector, nir_shader *shader, const struct nc_interface *interface)
{
   if (!is_usable(shader))
      return;
   struct blob blob;
   blob_init(&blob);
   const intptr_t size = blob_reserve_uint32(&blob);
   blob_write_uint32(&blob, collector->before_binding);
   blob_write_uint32(&blob, collector->stages);
   blob_write_uint32(&blob, collector->stages ? collector->kept++ : 0);
   blob_write_string(&blob, nc_interface_write(shader, interface));
   blob_write_string(&blob, collector->launch);
   nir_serialize(&blob, shader, false);
   blob_align(&blob, 8);
   blob_overwrite_uint32(&blob, size, blob.size);
   if (!blob_write_bytes(collector->records, blob.data, blob.size))
      nc_give_up("keep a corpus shader");
   blob_finish(&blob);
}

static void
collect_step(void *data, UNUSED const char *step, const struct nc_snapshot *before,
             const struct nc_snapshot *after)
{
   if (before != after)
      collect(data, after->shader, after->interface);
}

static void
collect_last(void *data, const nir_shader *shader, const struct nc_interface *interface)
{
   struct nc_stage stages[NC_MAX_STAGES];
   nc_list_stages(stages, shader, interface);
   nc_foreach_stage_in(stage, stages)
      collect(data, nir_shader_clone(NULL, stage->shader), stage->interface);
}

struct record {
   const uint8_t *start;
   uint32_t size;
};

static void
split_records(const uint8_t *bytes, size_t size, struct util_dynarray *records)
{
   for (size_t at = 0; at + sizeof(uint32_t) <= size;) {
      struct record record = {.start = bytes + at};
      memcpy(&record.size, record.start, sizeof(record.size));
      if (!record.size || record.size > size - at)
         return;
      nc_append(records, struct record, record);
      at += record.size;
   }
}

/* Copies a few records, evenly spread. */
static void
keep_some(void *mem_ctx, const struct blob *all, struct blob *seeds)
{
   struct util_dynarray records;
   util_dynarray_init(&records, mem_ctx);
   split_records(all->data, all->size, &records);

   const unsigned count = util_dynarray_num_elements(&records, struct record);
   const unsigned wanted = MIN2(count, SHADERS_PER_ENTRY);
   for (unsigned i = 0; i < wanted; i++) {
      const struct record *record =
         util_dynarray_element(&records, struct record, i * count / wanted);
      blob_write_bytes(seeds, record->start, record->size);
   }
}

/* On generic every step's kernel will do. A driver's pipeline can only be entered at its start. */
static void
lower_entry(void *mem_ctx, struct nc_case c, struct blob *seeds)
{
   const struct util_dynarray *launches = &c.pipeline.entry->launches;
   struct collector collector = {
      .records = nc_shared_blob_create(),
      .launch =
         launches->size ? nc_launch_write(mem_ctx, *(const struct nc_launch **)launches->data) : "",
   };
   c.checks = 0;
   c.data = &collector;
   c.pipeline.chain = NULL;
   c.pipeline.no_front_end = false;
   if (c.pipeline.module->num_stages ||
       (BITFIELD_BIT(c.pipeline.entry->stage) & NC_GRAPHICS_STAGES)) {
      collector.stages = MAX2(c.pipeline.module->num_stages, 1);
      c.pipeline.no_front_end = true;
      c.pipeline.chain = nc_chain_parse_known(mem_ctx, "");
      c.on_stop = collect_last;
   } else if (c.pipeline.target->type->front_end) {
      c.pipeline.no_front_end = true;
      c.pipeline.chain = nc_chain_parse_known(mem_ctx, NC_BEFORE_MUTATION_CHAIN);
      c.on_stop = collect_last;
   } else if (!c.pipeline.target->is_generic) {
      collector.before_binding = c.pipeline.module->environment == NC_ENV_OPENCL;
      c.pipeline.no_front_end = collector.before_binding;
      c.pipeline.chain =
         nc_chain_parse_known(mem_ctx, collector.before_binding ? "opencl_inline" : "");
      c.on_stop = collect_last;
   } else {
      c.on_step = collect_step;
   }
   nc_case_run(mem_ctx, &c);
   keep_some(mem_ctx, collector.records, seeds);
   nc_shared_blob_destroy(collector.records);
}

static void
make_seed_file(const struct nc_fuzz_plan *plan, const struct nc_target *target,
               const struct nc_source *source, const char *path)
{
   void *mem_ctx = ralloc_context(NULL);
   const struct nc_suite *suite = plan->suite;
   /* OpenGL's shaders cannot go back into its linker, so its seeds too come from SPIR-V. */
   struct nc_target from_spirv = *target;
   from_spirv.caps.glsl = false;
   const struct nc_module *module = nc_suite_load(mem_ctx, suite, source, &from_spirv);
   struct blob seeds;
   blob_init(&seeds);
   blob_write_string(&seeds, module->error ? module->error : "");
   blob_align(&seeds, 8);

   unsigned count = 0;
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      const struct nc_case c = nc_suite_case(mem_ctx, suite, module, entry, target);
      if (module->error || module->skip || entry->skip || nc_patterns_match(plan->skips, c.name) ||
          (suite->entry && strcmp(suite->entry, entry->name) != 0) ||
          !nc_patterns_match(plan->filter, c.name) || count++ >= MAX_ENTRIES)
         continue;
      nc_pipeline_prepare(target, module);
      lower_entry(mem_ctx, c, &seeds);
   }

   /* An interrupt may have cut the list short. */
   char *error;
   if (!nc_interrupted() && !nc_write_file(mem_ctx, path, seeds.data, seeds.size, &error))
      nc_give_up("keep a corpus shader");
   blob_finish(&seeds);
   ralloc_free(mem_ctx);
}

struct header {
   bool before_binding;
   unsigned stages, position; /* 0 stages for a kernel */
};

static struct header
read_header(const struct record *record, struct blob_reader *reader)
{
   blob_reader_init(reader, record->start, record->size);
   blob_read_uint32(reader);
   struct header header = {.before_binding = blob_read_uint32(reader)};
   header.stages = blob_read_uint32(reader);
   header.position = blob_read_uint32(reader);
   return header;
}

static struct nc_sample
read_sample(void *mem_ctx, struct blob_reader *reader, const struct nc_target *target)
{
   char *error;
   struct nc_sample sample = {.interface =
                                 nc_interface_read(mem_ctx, blob_read_string(reader), 1, &error)};
   const char *launch = blob_read_string(reader);
   sample.launch = *launch ? nc_launch_read(mem_ctx, launch, 1, &error) : NULL;
   sample.shader = nir_deserialize(mem_ctx, target->options, reader);
   sample.shader->options = nc_target_options(target, sample.shader->info.stage);
   return sample;
}

/* The kernel in record `index`, or the pipeline that it is a stage of. */
static struct nc_seed
read_seed(void *mem_ctx, const struct record *records, unsigned count, unsigned index,
          const struct nc_target *target)
{
   struct blob_reader reader;
   const struct header chosen = read_header(&records[index], &reader);
   if (!chosen.stages)
      return (struct nc_seed){read_sample(mem_ctx, &reader, target),
                              .before_binding = chosen.before_binding};

   struct nc_seed seed = {0};
   for (unsigned i = 0, at = index - chosen.position; i < chosen.stages; i++, at++) {
      /* One of its stages was not usable. */
      if (at >= count || read_header(&records[at], &reader).position != i)
         return (struct nc_seed){0};
      const struct nc_sample sample = read_sample(mem_ctx, &reader, target);
      seed.stages[i] = (struct nc_stage){sample.shader, sample.interface};
      seed.mask |= BITFIELD_BIT(sample.shader->info.stage);
   }
   return seed;
}

/* As far as names tell. */
static bool
may_suit(const struct nc_source *source, const struct nc_target *target, bool compute,
         const struct nc_wanted_stages *graphics)
{
   if (source->format == NC_FORMAT_OPENCL_C && target->type->front_end)
      return false;
   if (source->format == NC_FORMAT_PIPELINE)
      return graphics->allowed;
   const mesa_shader_stage stage = nc_stage_of_path(source->path, NULL);
   if (stage == MESA_SHADER_NONE && source->format != NC_FORMAT_OPENCL_C)
      return true;
   return stage == MESA_SHADER_NONE || stage == MESA_SHADER_COMPUTE
             ? compute
             : nc_stages_suit(BITFIELD_BIT(stage), graphics);
}

/* Returns false if none may suit. */
static bool
pick_file(const struct util_dynarray *sources, const struct nc_target *target, bool compute,
          const struct nc_wanted_stages *graphics, struct nc_byte_stream *stream, unsigned *file)
{
   const struct nc_source *all = sources->data;
   unsigned count = 0;
   util_dynarray_foreach(sources, struct nc_source, source)
      count += may_suit(source, target, compute, graphics);
   unsigned skip = nc_choose(stream, count);
   for (*file = 0; count && (!may_suit(&all[*file], target, compute, graphics) || skip--);)
      ++*file;
   return count;
}

struct nc_seed
nc_pick_seed(void *mem_ctx, const struct nc_fuzz_plan *plan, unsigned target_index, bool compute,
             const struct nc_wanted_stages *graphics, struct nc_byte_stream *stream)
{
   const struct nc_suite *suite = plan->suite;
   struct nc_seed seed = {0};
   const struct nc_target *target =
      *util_dynarray_element(&suite->targets, const struct nc_target *, target_index);
   unsigned file;
   if (!pick_file(&suite->sources, target, compute, graphics, stream, &file))
      return seed;
   const char *path =
      ralloc_asprintf(mem_ctx, "%s/%u-%u.seeds", plan->seed_folder, target_index, file);
   if (access(path, F_OK) != 0)
      make_seed_file(plan, target, util_dynarray_element(&suite->sources, struct nc_source, file),
                     path);

   size_t size;
   char *error;
   const char *bytes = nc_read_file(mem_ctx, path, &size, &error);
   if (!bytes || *bytes) {
      seed.error = bytes ? bytes : error;
      return seed;
   }

   struct util_dynarray records;
   util_dynarray_init(&records, mem_ctx);
   split_records((const uint8_t *)bytes + 8, MAX2(size, 8) - 8, &records);
   const unsigned count = util_dynarray_num_elements(&records, struct record);
   if (count)
      seed = read_seed(mem_ctx, records.data, count, nc_choose(stream, count), target);
   return (seed.mask ? nc_stages_suit(seed.mask, graphics) : compute) ? seed : (struct nc_seed){0};
}
