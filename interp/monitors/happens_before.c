/* SPDX-License-Identifier: MIT */

/* Happens-before, after the Vulkan memory model, which is what NIR's barrier spells out.
 *
 * For each class of memory, one invocation's access happens before another's if it is followed by a
 * release, the other is preceded by an acquire, and between the two fences the invocations meet: in
 * a control barrier, or by one atomic reading what another wrote. Both fences must name the class,
 * and have a scope that holds both invocations. So a vector clock takes three moves: a release
 * makes it `released`, a meeting makes it `pending` in the other invocation, and an acquire makes
 * it `known` there.
 *
 * Two conventions go beyond that model, because shaders and passes count on them:
 *
 * - GLSL's `memoryBarrier(); barrier();` has its only fence before the control barrier. The acquire
 *   is taken to hold for that barrier too, unless the memory is accessed in between.
 * - nir_opt_uniform_atomics has one lane do the atomic for its subgroup. So a subgroup operation
 *   pools what its lanes have released, and what is pending in them.
 */

#include "interp/monitors/happens_before.h"

#include "interp/monitors/vector_clock.h"
#include "interp/random.h"

#include "util/hash_table.h"

#define MAX_CLOCK_WORK (1u << 25)

/* Beside each nc_memory_class, these are ordered as if they were one. */
enum {
   /* Passes turn SSBO accesses into global ones and leave the barriers alone, so either mode orders
    * NC_MEMORY_BUFFER. But while an access has a deref, nir_opt_barrier_modes goes by its mode.
    */
   SSBO_DEREFS = NC_NUM_MEMORY_CLASSES,
   GLOBAL_DEREFS,
   EXECUTION, /* which every control barrier orders */
};

enum scope {
   SUBGROUP,
   WORKGROUP,
   DEVICE,
   NUM_SCOPES,
};

struct fence {
   unsigned classes; /* a bit for each */
   unsigned scopes;  /* how many it reaches, from the narrowest */
   bool acquires, releases;
};

/* One invocation's view of one class of memory. */
struct view {
   const struct nc_clock *known;
   /* By scope. What it has released is `released`, and its own first `released_epochs`. */
   const struct nc_clock *released[NUM_SCOPES], *pending[NUM_SCOPES];
   uint32_t released_epochs[NUM_SCOPES];
   unsigned carried_scopes; /* of an acquire that still holds for the next control barrier */
};

struct member {
   uint32_t epoch;
   struct view views[EXECUTION + 1];
};

struct nc_happens_before {
   struct nc_clock_pool clocks;
   uint32_t first_invocation; /* of the workgroup that `members` are of */
   struct member *members;
   unsigned released_classes;
   /* By location and instance of a scope: a clock for each class, which atomics have left there. */
   struct hash_table_u64 *locations;
};

/* Until the first barrier, nothing is ordered and nothing need be kept. */
static struct nc_happens_before *
state_of(struct nc_machine *machine)
{
   struct nc_happens_before *state = machine->happens_before;
   if (!state) {
      state = machine->happens_before = rzalloc(machine->scratch, struct nc_happens_before);
      state->clocks.arena = linear_context(state);
      state->clocks.draft = nc_array(state);
      state->members = rzalloc_array(state, struct member, machine->group_size);
      state->first_invocation = machine->first_invocation;
   }
   if (unlikely(state->first_invocation != machine->first_invocation)) {
      memset(state->members, 0, machine->group_size * sizeof(*state->members));
      state->first_invocation = machine->first_invocation;
   }
   if (unlikely(state->clocks.work > MAX_CLOCK_WORK))
      nc_stop(machine, NC_GAVE_UP, "the run needs too much memory");
   return state;
}

struct nc_epoch
nc_begin_access(struct nc_invocation *inv, enum nc_memory_class memory, nir_variable_mode modes,
                bool movable)
{
   struct nc_epoch epoch = {inv->machine->first_invocation + inv->index, 0, memory};
   if (memory == NC_MEMORY_BUFFER && (modes & (nir_var_mem_ssbo | nir_var_mem_global)))
      epoch.view = modes & nir_var_mem_ssbo ? SSBO_DEREFS : GLOBAL_DEREFS;
   if (!inv->machine->happens_before)
      return epoch;

   struct member *member = &state_of(inv->machine)->members[inv->index];
   epoch.count = member->epoch;
   if (!movable) {
      member->views[memory].carried_scopes = 0;
      if (memory == NC_MEMORY_BUFFER)
         member->views[SSBO_DEREFS].carried_scopes = member->views[GLOBAL_DEREFS].carried_scopes =
            0;
   }
   return epoch;
}

enum nc_order
nc_order_of(struct nc_invocation *inv, struct nc_epoch earlier)
{
   if (!inv->machine->happens_before)
      return NC_UNORDERED;

   const struct view *views = state_of(inv->machine)->members[inv->index].views;
   if (nc_clock_covers(views[earlier.view].known, earlier.invocation, earlier.count))
      return NC_ORDERED;
   return nc_clock_covers(views[EXECUTION].known, earlier.invocation, earlier.count)
             ? NC_ORDERED_IN_EXECUTION
             : NC_UNORDERED;
}

static struct fence
fence_of(const nir_intrinsic_instr *barrier)
{
   static const unsigned modes[EXECUTION] = {
      [NC_MEMORY_SHARED] = nir_var_mem_shared,
      [NC_MEMORY_BUFFER] = nir_var_mem_ssbo | nir_var_mem_global,
      [NC_MEMORY_IMAGE] = nir_var_image,
      [NC_MEMORY_OUTPUT] = nir_var_shader_out | nir_var_mem_task_payload,
      [SSBO_DEREFS] = nir_var_mem_ssbo,
      [GLOBAL_DEREFS] = nir_var_mem_global,
   };
   const mesa_scope scope = nir_intrinsic_memory_scope(barrier);
   struct fence fence = {
      .scopes = (scope >= SCOPE_SUBGROUP) + (scope >= SCOPE_WORKGROUP) + (scope > SCOPE_WORKGROUP),
      .acquires = nir_intrinsic_memory_semantics(barrier) & NIR_MEMORY_ACQUIRE,
      .releases = nir_intrinsic_memory_semantics(barrier) & NIR_MEMORY_RELEASE,
   };
   for (unsigned i = 0; i < EXECUTION; i++)
      fence.classes |= nir_intrinsic_memory_modes(barrier) & modes[i] ? BITFIELD_BIT(i) : 0;
   return fence;
}

static void
acquire(struct nc_happens_before *state, struct view *view, unsigned scopes)
{
   /* The widest first: it mostly holds the rest, and is the same for the whole workgroup. */
   for (unsigned scope = scopes; scope-- > 0;) {
      view->known = nc_clock_join(&state->clocks, view->known, view->pending[scope]);
      view->pending[scope] = NULL;
   }
}

static void
release(struct member *member, struct view *view, unsigned scopes)
{
   for (unsigned scope = 0; scope < scopes; scope++) {
      view->released[scope] = view->known;
      view->released_epochs[scope] = member->epoch;
   }
}

static void
pass_fence(struct nc_happens_before *state, struct member *member, struct fence fence)
{
   member->epoch++;
   state->released_classes |= fence.releases ? fence.classes : 0;
   u_foreach_bit(memory, fence.classes) {
      struct view *view = &member->views[memory];
      if (fence.acquires)
         acquire(state, view, fence.scopes);
      if (fence.releases)
         release(member, view, fence.scopes);
      if (fence.acquires && fence.releases)
         view->carried_scopes = MAX2(view->carried_scopes, fence.scopes);
   }
}

void
nc_run_fence(struct nc_invocation *inv)
{
   if (inv->machine->finds_races) {
      struct nc_happens_before *state = state_of(inv->machine);
      pass_fence(state, &state->members[inv->index], fence_of(inv->current->intr));
   }
}

/* Some invocations of a workgroup: `count` from `first` on, or those of them that are in `lanes`.
 */
struct party {
   uint32_t first, count;
   struct nc_invocation *const *lanes;
};

#define foreach_index(i, party)                                                                    \
   for (uint32_t i = (party).first; (i) < (party).first + (party).count; (i)++)                    \
      if (!(party).lanes || (party).lanes[(i) - (party).first])

/* All that they have released to a scope. */
static const struct nc_clock *
gather(struct nc_happens_before *state, struct party party, unsigned memory, enum scope scope)
{
   foreach_index(i, party) {
      const uint32_t number = state->first_invocation + i;
      const uint32_t epochs = state->members[i].views[memory].released_epochs[scope];
      nc_clock_add(&state->clocks, (struct nc_clock_range){number, number + 1, epochs});
   }

   const struct nc_clock *clock = nc_clock_finish(&state->clocks), *last = NULL;
   foreach_index(i, party) {
      const struct nc_clock *released = state->members[i].views[memory].released[scope];
      if (released != last)
         clock = nc_clock_join(&state->clocks, clock, released);
      last = released;
   }
   return clock;
}

static void
make_pending(struct nc_happens_before *state, struct party party, unsigned memory, enum scope scope,
             const struct nc_clock *clock)
{
   foreach_index(i, party) {
      const struct nc_clock **pending = &state->members[i].views[memory].pending[scope];
      *pending = nc_clock_join(&state->clocks, *pending, clock);
   }
}

static void
meet(struct nc_happens_before *state, struct party party, unsigned memory, enum scope scope)
{
   make_pending(state, party, memory, scope, gather(state, party, memory, scope));
}

/* `width` is that of a subgroup if the party is a workgroup, and otherwise 0. */
static void
pass_control_barrier(struct nc_happens_before *state, struct party party, unsigned width,
                     struct fence fence)
{
   const enum scope widest = width ? WORKGROUP : SUBGROUP;
   foreach_index(i, party) {
      struct member *member = &state->members[i];
      pass_fence(state, member, fence);
      release(member, &member->views[EXECUTION], widest + 1);
   }

   u_foreach_bit(memory, state->released_classes) {
      meet(state, party, memory, widest);
      for (uint32_t i = 0; width && i < party.count; i += width)
         meet(state, (struct party){i, MIN2(width, party.count - i), NULL}, memory, SUBGROUP);

      const bool acquires = fence.acquires && (fence.classes & BITFIELD_BIT(memory));
      foreach_index(i, party) {
         struct view *view = &state->members[i].views[memory];
         acquire(state, view, MAX2(view->carried_scopes, acquires ? fence.scopes : 0));
         view->carried_scopes = width ? 0 : view->carried_scopes;
      }
   }

   /* Each has released all that it knew, so this takes the place of that. */
   const struct nc_clock *arrived = gather(state, party, EXECUTION, widest);
   foreach_index(i, party) {
      state->members[i].views[EXECUTION].known = arrived;
   }
}

void
nc_order_workgroup(struct nc_machine *machine, const nir_intrinsic_instr *barrier)
{
   if (machine->finds_races) {
      pass_control_barrier(state_of(machine), (struct party){0, machine->group_size, NULL},
                           machine->run->subgroup_size, fence_of(barrier));
   }
}

static void
pool_lanes(struct nc_happens_before *state, struct party party, unsigned memory, enum scope scope)
{
   const struct nc_clock *released = gather(state, party, memory, scope), *pending = NULL;
   foreach_index(i, party) {
      struct view *view = &state->members[i].views[memory];
      view->released[scope] = released;
      pending = nc_clock_join(&state->clocks, pending, view->pending[scope]);
   }
   make_pending(state, party, memory, scope, pending);
}

void
nc_order_subgroup(struct nc_machine *machine, const nir_intrinsic_instr *intr)
{
   const bool is_barrier = intr->intrinsic == nir_intrinsic_barrier;
   if (!machine->finds_races ||
       !(is_barrier || (machine->happens_before && machine->program->has_atomics)))
      return;

   struct party party = {0, machine->run->subgroup_size, machine->lanes};
   for (unsigned lane = 0; lane < party.count; lane++)
      party.first = machine->lanes[lane] ? machine->lanes[lane]->index - lane : party.first;

   struct nc_happens_before *state = state_of(machine);
   if (is_barrier) {
      pass_control_barrier(state, party, 0, fence_of(intr));
      return;
   }
   u_foreach_bit(memory, state->released_classes) {
      for (unsigned scope = 0; scope < NUM_SCOPES; scope++)
         pool_lanes(state, party, memory, scope);
   }
}

/* What has been released to the invocation's instance of a scope through this location. */
static const struct nc_clock **
clocks_at(struct nc_invocation *inv, const struct nc_region *region, uint32_t offset,
          enum scope scope)
{
   struct nc_happens_before *state = inv->machine->happens_before;
   const uint32_t subgroup = scope == SUBGROUP ? inv->index / inv->machine->run->subgroup_size : 0;
   const bool per_group = scope != DEVICE || region->kind == NC_REGION_SHARED;
   const uint64_t parts[] = {(uintptr_t)region, offset, scope, subgroup,
                             per_group ? state->first_invocation : 0};
   const uint64_t key = XXH64(parts, sizeof(parts), 0);

   if (!state->locations)
      state->locations = _mesa_hash_table_u64_create(state);
   const struct nc_clock **clocks = _mesa_hash_table_u64_search(state->locations, key);
   if (!clocks) {
      clocks = linear_zalloc_array(state->clocks.arena, const struct nc_clock *, EXECUTION);
      _mesa_hash_table_u64_insert(state->locations, key, clocks);
   }
   return clocks;
}

/* An atomic store is taken to continue a release sequence, as a read-modify-write does. */
void
nc_order_atomic(struct nc_invocation *inv, const struct nc_region *region, uint32_t offset,
                bool writes)
{
   if (!inv->machine->happens_before)
      return;

   struct nc_happens_before *state = state_of(inv->machine);
   const struct party self = {inv->index, 1, NULL};
   for (unsigned scope = 0; scope < NUM_SCOPES && state->released_classes; scope++) {
      const struct nc_clock **clocks = clocks_at(inv, region, offset, scope);
      u_foreach_bit(memory, state->released_classes) {
         if (writes) {
            clocks[memory] =
               nc_clock_join(&state->clocks, clocks[memory], gather(state, self, memory, scope));
         } else {
            make_pending(state, self, memory, scope, clocks[memory]);
         }
      }
   }
}
