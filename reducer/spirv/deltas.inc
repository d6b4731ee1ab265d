/* SPDX-License-Identifier: MIT */

/* The SPIR-V deltas, in the order in which they are tried. A new one is a test, a change and a row
 * here: DELTA(name, test, change, mode, keeps_operands).
 */

DELTA("entry-points", nc_is_other_entry_point, nc_remove_op, 0, false)
DELTA("debug-info", nc_is_debug_info, nc_remove_op, 0, false)
DELTA("unused-globals", nc_is_unused_global, nc_remove_op, 0, false)
DELTA("stored-values", nc_loads_stored_value, nc_use_stored_value, 0, false)
DELTA("vain-stores", nc_stores_in_vain, nc_remove_op, 0, false)
DELTA("first-ways", nc_is_fork, nc_take_one_way, 0, false)
DELTA("second-ways", nc_is_fork, nc_take_one_way, 1, false)
DELTA("join-blocks", nc_is_only_way_in, nc_join_blocks, 0, false)
DELTA("inline", nc_is_only_call, nc_inline_call, 0, false)
DELTA("sinks", nc_is_sink, nc_remove_op, 0, false)
DELTA("values-to-zero", nc_is_computed, nc_use_constant, 0, false)

DELTA("one-round-while", nc_is_back_edge, nc_leave_after_one_round, 0, false)
DELTA("one-round-until", nc_is_back_edge, nc_leave_after_one_round, 1, false)
DELTA("returns", nc_could_return, nc_return_here, 0, false)
DELTA("merges", nc_is_merge, nc_remove_op, 0, false)
DELTA("bypass-first", nc_has_fitting_operand, nc_use_operand, 0, false)
DELTA("bypass-second", nc_has_fitting_operand, nc_use_operand, 1, false)
DELTA("reuse", nc_has_earlier_value, nc_use_earlier_value, 0, false)
DELTA("values-to-one", nc_is_computed, nc_use_constant, 1, false)
DELTA("values-alone", nc_is_computed, nc_use_constant, 0, true)
DELTA("sinks-alone", nc_is_sink, nc_remove_op, 0, true)
DELTA("parameters", nc_is_unused_parameter, nc_drop_parameter, 0, false)
DELTA("constants", nc_has_plainer_constant, nc_use_plainer_constant, 0, false)
DELTA("decorations", nc_is_decoration, nc_remove_op, 0, false)
DELTA("capabilities", nc_is_capability, nc_remove_op, 0, false)
