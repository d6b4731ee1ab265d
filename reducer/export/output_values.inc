/* What each half of each component of each location holds: 16 bits, or one of these. */
enum {
   IO_UNWRITTEN = -1,
   IO_UNKNOWN = -2,
   IO_HALVES = 128 * 8
};

struct io_values {
   int halves[IO_HALVES];
};

struct io_inputs {
   const struct io_values *from_producer; /* or NULL */
   int filler;                            /* each half of whatever is undefined */
};

/* The location that a deref stands for, or -1. All vertices have the same values. */
static int
deref_location(const nir_shader *shader, nir_deref_instr *deref)
{
   if (deref->deref_type == nir_deref_type_var)
      return deref->var->data.compact ? -1 : deref->var->data.location;

   nir_deref_instr *parent = nir_deref_instr_parent(deref);
   int location = parent && !glsl_type_is_vector(parent->type) ? deref_location(shader, parent) : -1;
   if (location < 0 || (parent->deref_type == nir_deref_type_var &&
                        nir_is_arrayed_io(parent->var, shader->info.stage)))
      return location;

   if (deref->deref_type == nir_deref_type_struct) {
      for (unsigned i = 0; i < deref->strct.index; i++)
         location += glsl_count_attribute_slots(glsl_get_struct_field(parent->type, i), false);
      return location;
   }
   if (deref->deref_type != nir_deref_type_array || !nir_src_is_const(deref->arr.index))
      return -1;
   return location +
          nir_src_as_uint(deref->arr.index) * glsl_count_attribute_slots(deref->type, false);
}

/* Whether the instruction loads an input or, for outputs, stores one. If so, `half` is where that
 * starts, or -1.
 */
static bool
find_io(const nir_shader *shader, nir_instr *instr, nir_variable_mode mode, int *half)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;
   nir_intrinsic_instr *io = nir_instr_as_intrinsic(instr);
   const nir_intrinsic_info *info = &nir_intrinsic_infos[io->intrinsic];
   if (info->has_dest != (mode == nir_var_shader_in) || !info->num_srcs)
      return false;

   const int second_source = 64; /* a location that no fragment output has */
   nir_deref_instr *deref = nir_src_as_deref(io->src[0]);
   if (deref && nir_deref_mode_is(deref, mode)) {
      const nir_variable *var = nir_deref_instr_get_variable(deref);
      const int location = deref_location(shader, deref);
      *half = location < 0
                 ? -1
                 : (location + (int)var->data.index * second_source) * 8 + var->data.location_frac * 2;
      return true;
   }
   if (!nir_intrinsic_has_io_semantics(io) ||
       !strstr(info->name, mode == nir_var_shader_in ? "input" : "output"))
      return false;

   const nir_io_semantics semantics = nir_intrinsic_io_semantics(io);
   const nir_src *offset = nir_get_io_offset_src(io);
   *half = !offset || !nir_src_is_const(*offset)
              ? -1
              : (int)(semantics.location + nir_src_as_uint(*offset) + semantics.high_dvec2 +
                      semantics.dual_source_blend_index * second_source) * 8 +
                   (int)nir_intrinsic_component(io) * 2 + semantics.high_16bits;
   return true;
}

/* A 16-bit value takes a whole component. */
static unsigned
halves_apart(const nir_def *value)
{
   return MAX2(value->bit_size, 32) / 16;
}

/* Where no stage comes before, each component is another small float. */
static int
input_half(const struct io_inputs *inputs, unsigned half, unsigned bit_size)
{
   if (half >= IO_HALVES)
      return IO_UNKNOWN;
   if (!inputs->from_producer)
      return half % 2 || bit_size == 16 ? 0x4000 + half / 2 % 61 * 2 : 0;
   const int written = inputs->from_producer->halves[half];
   return written == IO_UNWRITTEN ? inputs->filler : written;
}

static bool
replace_input(nir_builder *b, nir_instr *instr, void *data)
{
   const struct io_inputs *inputs = (const struct io_inputs *)data;
   const bool is_undef = instr->type == nir_instr_type_undef;
   int first = 0;
   if ((!is_undef && !find_io(b->shader, instr, nir_var_shader_in, &first)) || first < 0 ||
       nir_instr_def(instr)->bit_size < 16)
      return false;

   nir_def *load = nir_instr_def(instr);
   nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned lane = 0; lane < load->num_components; lane++) {
      uint64_t bits = 0;
      for (unsigned i = 0; i < load->bit_size / 16u; i++) {
         const int half = is_undef ? inputs->filler
                                   : input_half(inputs, first + lane * halves_apart(load) + i,
                                                load->bit_size);
         if (half == IO_UNKNOWN)
            return false;
         bits |= (uint64_t)half << 16 * i;
      }
      lanes[lane] = nir_const_value_for_raw_uint(bits, load->bit_size);
   }
   b->cursor = nir_before_instr(instr);
   nir_def_replace(load, nir_build_imm(b, load->num_components, load->bit_size, lanes));
   return true;
}

static void
note_store(struct io_values *outputs, nir_intrinsic_instr *store, unsigned first)
{
   nir_def *value = store->src[store->intrinsic == nir_intrinsic_store_deref].ssa;
   u_foreach_bit(lane, nir_intrinsic_write_mask(store)) {
      const nir_scalar scalar = nir_scalar_resolved(value, lane);
      for (unsigned i = 0; i < value->bit_size / 16u; i++) {
         const unsigned half = first + lane * halves_apart(value) + i;
         if (half < IO_HALVES) {
            outputs->halves[half] = nir_scalar_is_const(scalar)
                                       ? (int)(nir_scalar_as_uint(scalar) >> 16 * i & 0xffff)
                                       : (int)IO_UNKNOWN;
         }
      }
   }
}

static void
fill(struct io_values *values, int with)
{
   for (unsigned i = 0; i < IO_HALVES; i++)
      values->halves[i] = with;
}

/* Of a geometry shader, only the first vertex. */
static void
gather_outputs(nir_shader *shader, struct io_values *outputs)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(shader);
   fill(outputs, IO_UNWRITTEN);
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         nir_intrinsic_instr *intrin =
            instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
         if (intrin && strstr(nir_intrinsic_infos[intrin->intrinsic].name, "emit_vertex"))
            return;

         int first;
         if (!intrin || !find_io(shader, instr, nir_var_shader_out, &first))
            continue;
         if (first < 0 || block != nir_start_block(impl) || !nir_intrinsic_has_write_mask(intrin)) {
            fill(outputs, IO_UNKNOWN);
            return;
         }
         note_store(outputs, intrin, first);
      }
   }
}

static void
fold_with(const nir_shader *shader, struct io_inputs inputs, struct io_values *outputs)
{
   nir_shader *folded = nir_shader_clone(NULL, shader);
   nir_lower_var_copies(folded);
   nir_lower_global_vars_to_local(folded);
   do
      fold(folded);
   while (nir_shader_instructions_pass(folded, replace_input, nir_metadata_none, &inputs));
   gather_outputs(folded, outputs);
   ralloc_free(folded);
}

/* What the shader writes when its inputs are constants, and those are folded. They come from
 * `producer`, unless that is NULL. A component that depends on something undefined is unwritten.
 */
static struct io_values *
outputs_of(void *mem_ctx, const nir_shader *producer, const nir_shader *shader)
{
   struct io_inputs inputs = {producer ? outputs_of(mem_ctx, NULL, producer) : NULL, 0x4123};
   struct io_values *outputs = ralloc(mem_ctx, struct io_values), again;
   fold_with(shader, inputs, outputs);
   inputs.filler = 0xc2f6;
   fold_with(shader, inputs, &again);

   for (unsigned i = 0; i < IO_HALVES; i += 2) {
      int *halves = &outputs->halves[i];
      if (again.halves[i] == IO_UNKNOWN || again.halves[i + 1] == IO_UNKNOWN)
         halves[0] = halves[1] = IO_UNKNOWN;
      else if (halves[0] != IO_UNKNOWN && memcmp(halves, &again.halves[i], 2 * sizeof(int)) != 0)
         halves[0] = halves[1] = IO_UNWRITTEN;
   }
   return outputs;
}

/* The first output that had a value and is known to have lost it, or NULL. */
static const char *
first_lost_output(void *mem_ctx, const struct io_values *expected, const struct io_values *found)
{
   for (unsigned i = 0; i < IO_HALVES; i++) {
      if (expected->halves[i] >= 0 && found->halves[i] != IO_UNKNOWN &&
          found->halves[i] != expected->halves[i])
         return ralloc_asprintf(mem_ctx, "location %u, component %u", i / 8, i / 2 % 4);
   }
   return NULL;
}
