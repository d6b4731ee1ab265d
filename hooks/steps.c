/* SPDX-License-Identifier: MIT */

/* Numbers the steps, keeps the stack of those under way, and tells the observers. */

#include "hooks/stack.h"

#include <setjmp.h>

#define MAX_OBSERVERS 8
#define USUAL_NUM_PASSES 128
#define NUM_KEPT_LITERALS 128
#define CANARY 0x5afe57ac4ca9a721ull
#define CANARY_WORDS 64

struct calls {
   unsigned pass_number;
   struct nc_step_id last;
   char pass[];
};

struct literal {
   const char *text;
   struct calls *calls;
};

static _Thread_local struct {
   const struct nc_observer *observers[MAX_OBSERVERS];
   unsigned num_observers;
   bool paused, in_source_step;
   struct hash_table *calls;                   /* pass name to struct calls */
   struct literal literals[NUM_KEPT_LITERALS]; /* recent names, by address */

   /* The steps under way, and above them the one that has a name but has not begun. */
   struct nc_step stack[NC_MAX_STEP_DEPTH];
   unsigned depth;
   nir_shader *last_shader;
   bool open_ended; /* the innermost step may be over already */
} hooks;

/* Calls the first `count` observers, which is read anew after each. */
#define TELL(count, callback, ...)                                                                 \
   do {                                                                                            \
      hooks.paused = true;                                                                         \
      for (unsigned i = 0; i < (count); i++) {                                                     \
         if (hooks.observers[i]->callback)                                                         \
            hooks.observers[i]->callback(hooks.observers[i]->data, __VA_ARGS__);                   \
      }                                                                                            \
      hooks.paused = false;                                                                        \
   } while (0)

void
nc_steps_init(void)
{
   setenv("NIR_SKIP", NC_SKIP_LIST, true);
   unsetenv("NIR_DEBUG");
}

void
nc_add_observer(const struct nc_observer *observer)
{
   assert(hooks.num_observers < MAX_OBSERVERS);
   hooks.observers[hooks.num_observers++] = observer;
}

bool
nc_pause_observers(bool paused)
{
   const bool earlier = hooks.paused;
   hooks.paused = paused;
   return earlier;
}

static bool
has_observers(void)
{
   return hooks.num_observers && !hooks.paused;
}

bool
nc_steps_observed(void)
{
   return has_observers() && !hooks.in_source_step;
}

const struct nc_step *
nc_current_step(void)
{
   return hooks.depth ? &hooks.stack[hooks.depth - 1] : NULL;
}

static struct calls *
calls_of(const char *pass)
{
   const char *colon = strrchr(pass, ':');
   if (colon)
      pass = colon + 1;

   if (!hooks.calls) {
      hooks.calls = _mesa_string_hash_table_create(NULL);
      _mesa_hash_table_reserve(hooks.calls, USUAL_NUM_PASSES);
   }
   const uint32_t hash = _mesa_hash_string(pass);
   struct hash_entry *entry = _mesa_hash_table_search_pre_hashed(hooks.calls, hash, pass);
   if (entry)
      return entry->data;

   const size_t length = strlen(pass);
   struct calls *none = ralloc_size(hooks.calls, sizeof(*none) + length + 1);
   *none = (struct calls){.pass_number = hooks.calls->entries};
   memcpy(none->last.pass, pass, MIN2(length, sizeof(none->last.pass) - 1));
   _mesa_hash_table_insert_pre_hashed(hooks.calls, hash, strcpy(none->pass, pass), none);
   return none;
}

static bool
name_step(struct calls *of_pass, const char *chain)
{
   assert(hooks.depth + 1 < NC_MAX_STEP_DEPTH);
   struct nc_step *step = &hooks.stack[hooks.depth];
   of_pass->last.n++;
   *step = (struct nc_step){.id = of_pass->last,
                            .pass_number = of_pass->pass_number,
                            .chain = chain,
                            .depth = hooks.depth};

   bool skip = false;
   hooks.paused = true;
   for (unsigned i = 0; i < hooks.num_observers && !skip; i++)
      skip = hooks.observers[i]->skip && hooks.observers[i]->skip(hooks.observers[i]->data, step);
   hooks.paused = false;
   return !skip;
}

bool
nc_name_step(const char *pass, const char *chain)
{
   return name_step(calls_of(pass), chain);
}

enum nc_announcement
nc_announce_step(const char *literal)
{
   struct literal *known = &hooks.literals[_mesa_hash_pointer(literal) % NUM_KEPT_LITERALS];
   if (known->text != literal) {
      if (nc_is_linking_pass(literal))
         return NC_LINKING_STEP;
      *known = (struct literal){literal, calls_of(literal)};
   }
   return name_step(known->calls, NULL) ? NC_STEP_RUNS : NC_STEP_IS_SKIPPED;
}

void
nc_begin_step(nir_shader *shader)
{
   struct nc_step *step = &hooks.stack[hooks.depth++];
   hooks.last_shader = step->shader = shader;
   TELL(hooks.num_observers, begin, step);
   step->num_observers = hooks.num_observers;
}

void
nc_begin_open_step(void)
{
   hooks.stack[hooks.depth].progress_guessed = true;
   nc_begin_step(hooks.last_shader);
   hooks.open_ended = true;
}

void
nc_end_step(bool progress, const char *when)
{
   struct nc_step *step = &hooks.stack[hooks.depth - 1];
   hooks.open_ended = false;
   hooks.last_shader = step->shader;
   step->progress = progress;
   step->call_site = when;
   TELL(step->num_observers, end, step);
   hooks.depth--;
}

void
nc_steps_end(void)
{
   if (nc_steps_observed() && hooks.open_ended)
      nc_end_step(true, NULL);
}

bool
nc_pass_begin(const char *pass, const char *chain, nir_shader *shader)
{
   if (!nc_steps_observed())
      return true;
   nc_steps_end();
   if (!nc_name_step(pass, chain))
      return false;
   nir_metadata_set_validation_flag(shader);
   nc_begin_step(shader);
   return true;
}

bool
nc_pass_end(nir_shader *shader, bool progress, const char *when)
{
   nc_steps_end();
   if (nc_steps_observed())
      nc_end_step(progress, when);
   else if (progress)
      nir_validate_shader(shader, when);
   return progress;
}

/* A pass that overruns an array on its stack would go on to damage our frames, and crash in our
 * code. It meets this canary first.
 */
static __attribute__((noinline)) bool
run_under_canary(bool (*run)(nir_shader *, void *), nir_shader *shader, void *data)
{
   volatile uint64_t canary[CANARY_WORDS];
   for (unsigned i = 0; i < CANARY_WORDS; i++)
      canary[i] = CANARY;

   /* The registers that the pass saves for us lie on its stack too, so they come back from here. */
   static _Thread_local jmp_buf registers[NC_MAX_STEP_DEPTH];
   static _Thread_local volatile bool progress;
   static _Thread_local volatile unsigned calls_under_way;
   assert(calls_under_way < NC_MAX_STEP_DEPTH);
   if (!setjmp(registers[calls_under_way++])) {
      progress = run(shader, data);
      longjmp(registers[--calls_under_way], 1);
   }

   for (unsigned i = 0; i < CANARY_WORDS; i++) {
      if (canary[i] != CANARY) {
         nc_step_refuses("stack-overrun", "it writes past the end of its stack frame");
         abort();
      }
   }
   return progress;
}

bool
nc_run_step(const char *pass, const char *chain, nir_shader *shader,
            bool (*run)(nir_shader *, void *), void *data)
{
   return nc_pass_begin(pass, chain, shader) &&
          nc_pass_end(shader, run_under_canary(run, shader, data), NULL);
}

bool
nc_in_step_on(const nir_shader *shader)
{
   for (unsigned i = 0; i < hooks.depth; i++) {
      nc_foreach_step_shader(other, &hooks.stack[i]) {
         if (other == shader)
            return true;
      }
   }
   return hooks.open_ended;
}

bool
nc_begin_unreported_step(const char *pass, const char *chain, nir_shader *const *shaders,
                         bool must_run)
{
   nc_steps_end();
   if (!nc_name_step(pass, chain) && !must_run)
      return false;

   struct nc_step *step = &hooks.stack[hooks.depth];
   step->progress_guessed = true;
   for (unsigned i = 0; i < NC_MAX_STEP_SHADERS && shaders[i]; i++)
      step->shaders[i] = shaders[i];
   nc_begin_step(step->shader);
   return true;
}

bool
nc_run_joint_step(const char *pass, const char *chain, nir_shader *const *shaders,
                  bool (*run)(void *), void *data)
{
   const struct nc_step *outer = nc_current_step();
   if (!nc_steps_observed() || (outer && !strcmp(outer->id.pass, pass)))
      return run(data);
   if (!nc_begin_unreported_step(pass, chain, shaders, false))
      return false;

   const bool progress = run(data);
   nc_pass_end(shaders[0], true, NULL);
   return progress;
}

struct linking_call {
   nir_shader *shaders[3];
   bool (*run)(nir_shader *, nir_shader *, void *);
   void *data;
};

static bool
call_linking(void *data)
{
   const struct linking_call *call = data;
   return call->run(call->shaders[0], call->shaders[1], call->data);
}

bool
nc_run_linking_step(const char *pass, const char *chain, nir_shader *producer, nir_shader *consumer,
                    bool (*run)(nir_shader *, nir_shader *, void *), void *data)
{
   struct linking_call call = {{producer, consumer}, run, data};
   return nc_run_joint_step(pass, chain, call.shaders, call_linking, &call);
}

void
nc_begin_source_step(const char *name)
{
   nc_name_step(name, NULL); /* It cannot be skipped. */
   nc_begin_step(NULL);
   hooks.in_source_step = true;
}

void
nc_end_source_step(nir_shader *const *shaders)
{
   for (unsigned i = 0; i < NC_MAX_STEP_SHADERS && shaders[i]; i++)
      hooks.stack[hooks.depth - 1].shaders[i] = shaders[i];
   hooks.in_source_step = false;
   nc_end_step(true, NULL);
}

void
nc_run_source_step(const char *name, void (*make)(void *, nir_shader **), void *data)
{
   if (!nc_steps_observed()) {
      make(data, (nir_shader *[NC_MAX_STEP_SHADERS]){0});
      return;
   }

   nir_shader *shaders[NC_MAX_STEP_SHADERS + 1] = {0};
   nc_begin_source_step(name);
   make(data, shaders);
   nc_end_source_step(shaders);
}

bool
nc_offer_validation(nir_shader *shader)
{
   if (!has_observers())
      return false;
   TELL(hooks.num_observers, validate, shader);
   return true;
}

void
nc_step_refuses(const char *kind, const char *message)
{
   if (has_observers())
      TELL(hooks.num_observers, refuses, kind, message);
}

void
nc_leave_out_pass(const char *pass)
{
   if (has_observers())
      TELL(hooks.num_observers, left_out, pass);
}
