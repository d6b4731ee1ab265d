/* SPDX-License-Identifier: MIT */

/* For a dialect that finds descriptors in its own way. */
#pragma once

#include "interp/machine.h"
#include "ir/interface/descriptors.h"

/* The block index of an argument's buffer. See nc_block_arg(). */
uint32_t nc_arg_block(unsigned arg);

/* As nc_find_descriptor(), for an element that the run is about to use. */
const struct nc_binding *nc_choose_element(struct nc_machine *machine, uint32_t set,
                                           uint32_t binding, uint32_t index,
                                           struct nc_descriptor_type type);
