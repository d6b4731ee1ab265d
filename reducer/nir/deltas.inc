/* SPDX-License-Identifier: MIT */

/* The NIR deltas, in the order in which they are tried. A new one is a function that asks the
 * oracle, and a row here: DELTA(name, function, mode, keeps_operands). INSTR_DELTA has, in place of
 * the function, the test and the change for nc_edit_instrs(). Both are run on each stage, and
 * CASE_DELTA(name, function, mode) once for all. A mode that is a plain number is the
 * value to put in, or says which of the operands or values that fit is taken.
 */

DELTA("uncalled-functions", nc_delta_uncalled_functions, 0, true)
CASE_DELTA("one-invocation", nc_delta_grid, NC_ONE_INVOCATION)
DELTA("varyings", nc_delta_varyings, 0, false)
INSTR_DELTA("sinks", nc_is_sink_instr, nc_remove_instr, 0, false)
DELTA("loops", nc_delta_loops, 0, false)
DELTA("ifs-to-then", nc_delta_ifs, NC_KEEP_THEN, false)
DELTA("ifs-to-else", nc_delta_ifs, NC_KEEP_ELSE, false)
INSTR_DELTA("values-to-zero", nc_is_computed_value, nc_remove_instr, 0, false)
INSTR_DELTA("values-alone", nc_is_computed_value, nc_remove_instr, 0, true)
INSTR_DELTA("sinks-alone", nc_is_sink_instr, nc_remove_instr, 0, true)

DELTA("tidy", nc_delta_cleanup, 0, false)
DELTA("functions", nc_delta_functions, 0, false)
DELTA("one-round", nc_delta_unloop, NC_FULL_ROUND, false)
DELTA("unloop", nc_delta_unloop, NC_ALL_BRANCHES, false)
DELTA("jumps", nc_delta_jumps, 0, false)
INSTR_DELTA("bypass-first", nc_can_bypass, nc_bypass, 0, false)
INSTR_DELTA("bypass-second", nc_can_bypass, nc_bypass, 1, false)
INSTR_DELTA("bypass-third", nc_can_bypass, nc_bypass, 2, false)
DELTA("values-as-run", nc_delta_observed, 0, false)
INSTR_DELTA("values-to-one", nc_is_computed_value, nc_remove_instr, 1, false)
INSTR_DELTA("reuse-last", nc_can_reuse, nc_reuse, 0, false)
INSTR_DELTA("reuse-second-last", nc_can_reuse, nc_reuse, 1, false)
DELTA("merge-into-first", nc_delta_merge_constants, NC_INTO_FIRST, false)
DELTA("merge-into-last", nc_delta_merge_constants, NC_INTO_LAST, false)
DELTA("merge-into-previous", nc_delta_merge_constants, NC_INTO_PREVIOUS, false)

INSTR_DELTA("first-lane", nc_can_narrow_vector, nc_narrow_vector, NC_FIRST_COMPONENT, false)
INSTR_DELTA("low-lanes", nc_can_narrow_vector, nc_narrow_vector, NC_LOW_HALF, false)
INSTR_DELTA("high-lanes", nc_can_narrow_vector, nc_narrow_vector, NC_HIGH_HALF, false)
INSTR_DELTA("drop-last-lane", nc_can_narrow_vector, nc_narrow_vector, NC_ALL_BUT_LAST, false)
INSTR_DELTA("drop-first-lane", nc_can_narrow_vector, nc_narrow_vector, NC_ALL_BUT_FIRST, false)
INSTR_DELTA("bit-sizes", nc_can_narrow_bit_size, nc_narrow_bit_size, 0, false)

DELTA("constants-to-zero", nc_delta_constants, NC_TO_ZERO, true)
DELTA("aligned-offsets-to-zero", nc_delta_aligned_offsets, 0, true)
DELTA("constants-to-one", nc_delta_constants, NC_TO_ONE, true)
DELTA("halve-constants", nc_delta_constants, NC_HALVE, true)
DELTA("round-constants", nc_delta_constants, NC_CLEAR_LOW_BIT, true)
INSTR_DELTA("flags", nc_has_flags, nc_clear_flags, 0, true)

DELTA("captures", nc_delta_captures, 0, true)
DELTA("variables", nc_delta_variables, 0, true)
CASE_DELTA("arguments", nc_delta_arguments, 0)
CASE_DELTA("bindings", nc_delta_interface, 0)
DELTA("shader-data", nc_delta_shader_data, 0, true)
DELTA("shader-info", nc_delta_shader_info, 0, true)

CASE_DELTA("fewer-groups", nc_delta_grid, NC_HALF_THE_GROUPS)
CASE_DELTA("smaller-groups", nc_delta_grid, NC_HALF_A_GROUP)
CASE_DELTA("no-offset", nc_delta_grid, NC_NO_OFFSET)
CASE_DELTA("draw", nc_delta_draw, 0)
CASE_DELTA("buffers", nc_delta_buffers, 0)
CASE_DELTA("inputs-to-zero", nc_delta_inputs, 0)
CASE_DELTA("inputs-to-one", nc_delta_inputs, 1)
