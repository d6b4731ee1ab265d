/* SPDX-License-Identifier: MIT */

/* NIR_PASS calls a few external functions around each pass, and the linker sends those calls here.
 * In order: the test of NIR_SKIP gives the pass's name, nir_validate_progress_setup its shader,
 * nir_validate_shader says that it made progress, and nir_validate_progress_finish that it is over.
 *
 * An older NIR_PASS has neither of the two nir_validate_progress calls. Its step begins with the
 * test of NIR_SKIP, and lasts until it is validated or the next one begins.
 */

#include "hooks/steps.h"

#include <setjmp.h>

#include "util/blob.h"
#include "util/hash_table.h"

/* NIR_PASS only asks about NIR_SKIP if that is set. */
#define SKIP_LIST "nircheck-watches-every-step"

#define CANARY 0x5afe57ac4ca9a721ull
#define CANARY_WORDS 64

struct calls {
   unsigned pass_number, count;
};

static const struct nc_observer *observer;
static bool in_source_step;
static struct hash_table *calls; /* pass name to struct calls */

/* The steps under way, and above them the one that has a name but has not begun. */
static struct nc_step stack[NC_MAX_STEP_DEPTH];
static unsigned depth;

/* For an older NIR_PASS. */
static nir_shader *last_shader;
static bool open_ended; /* the innermost step may be over already */

bool __real_comma_separated_list_contains(const char *, const char *);
bool __wrap_comma_separated_list_contains(const char *, const char *);
struct blob __wrap_nir_validate_progress_setup(nir_shader *);
void __real_nir_validate_shader(nir_shader *, const char *);
void __wrap_nir_validate_shader(nir_shader *, const char *);
void __wrap_nir_validate_progress_finish(nir_shader *, struct blob *, bool, const char *);
bool __real_nir_opt_loop(nir_shader *);
bool __wrap_nir_opt_loop(nir_shader *);
bool __real_nir_trivialize_registers(nir_shader *);
bool __wrap_nir_trivialize_registers(nir_shader *);

void
nc_steps_init(void)
{
   setenv("NIR_SKIP", SKIP_LIST, true);
   unsetenv("NIR_DEBUG");
}

const struct nc_observer *
nc_observe(const struct nc_observer *next)
{
   const struct nc_observer *last = observer;
   observer = next;
   return last;
}

static bool
watching(void)
{
   return observer && !in_source_step;
}

static const struct calls *
count_call(const char *pass)
{
   if (!calls)
      calls = _mesa_string_hash_table_create(NULL);
   struct hash_entry *entry = _mesa_hash_table_search(calls, pass);
   if (!entry) {
      const struct calls none = {.pass_number = calls->entries};
      entry = _mesa_hash_table_insert(calls, ralloc_strdup(calls, pass),
                                      ralloc_memdup(calls, &none, sizeof(none)));
   }
   struct calls *of_pass = entry->data;
   of_pass->count++;
   return of_pass;
}

/* snprintf() would cost as much as a small pass. */
static char *
put_number(char *to, unsigned number)
{
   if (number >= 10)
      to = put_number(to, number / 10);
   *to = (char)('0' + number % 10);
   return to + 1;
}

/* Returns whether the step is to run. */
static bool
name_step(const char *pass, const char *chain)
{
   const char *colon = strrchr(pass, ':');
   if (colon)
      pass = colon + 1;

   assert(depth + 1 < NC_MAX_STEP_DEPTH);
   struct nc_step *step = &stack[depth];
   const struct calls *of_pass = count_call(pass);
   *step = (struct nc_step){.pass_number = of_pass->pass_number, .chain = chain, .depth = depth};
   const size_t length = strnlen(pass, sizeof(step->name) - sizeof("#4294967295"));
   memcpy(step->pass, pass, length);
   memcpy(step->name, pass, length);
   step->name[length] = '#';
   put_number(step->name + length + 1, of_pass->count);
   if (!observer->skip)
      return true;

   const struct nc_observer *asked = nc_observe(NULL);
   const bool skip = asked->skip(asked->data, step);
   nc_observe(asked);
   return !skip;
}

static void
begin_step(nir_shader *shader)
{
   struct nc_step *step = &stack[depth++];
   last_shader = step->shader = shader;
   const struct nc_observer *told = nc_observe(NULL);
   told->begin(told->data, step);
   nc_observe(told);
}

/* `when` reads "after PASS in PATH:LINE". */
static void
end_step(bool progress, const char *when)
{
   struct nc_step *step = &stack[depth - 1];
   last_shader = step->shader;
   step->progress = progress;
   step->location = when ? basename(strrchr(when, ' ') + 1) : NULL;
   const struct nc_observer *told = nc_observe(NULL);
   told->end(told->data, step);
   nc_observe(told);
   depth--;
}

static bool
ends_current_step(const nir_shader *shader, const char *when)
{
   if (!watching() || !depth || !when || stack[depth - 1].shader != shader)
      return false;
   const char *pass = strstr(when, stack[depth - 1].pass);
   return pass && !strncmp(pass + strlen(stack[depth - 1].pass), " in ", 4);
}

/* Ends a step of an older NIR_PASS, which says nothing after a pass without progress. */
static void
end_open_step(void)
{
   if (!open_ended)
      return;
   open_ended = false;
   end_step(true, NULL);
}

/* Returns whether the step is to run. */
static bool
begin_own_step(const char *pass, const char *chain, nir_shader *shader)
{
   if (!watching())
      return true;
   end_open_step();
   if (!name_step(pass, chain))
      return false;
   nir_metadata_set_validation_flag(shader);
   begin_step(shader);
   return true;
}

static bool
end_own_step(nir_shader *shader, bool progress, const char *when)
{
   if (watching()) {
      end_open_step();
      end_step(progress, when);
   } else if (progress) {
      nir_validate_shader(shader, when);
   }
   return progress;
}

void
nc_steps_end(void)
{
   if (watching())
      end_open_step();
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
   static jmp_buf registers[NC_MAX_STEP_DEPTH];
   static volatile bool progress;
   static volatile unsigned calls_under_way;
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
   return begin_own_step(pass, chain, shader) &&
          end_own_step(shader, run_under_canary(run, shader, data), NULL);
}

nir_shader *
nc_run_source_step(const char *name, nir_shader *(*make)(void *), void *data)
{
   if (!watching())
      return make(data);

   name_step(name, NULL); /* It cannot be skipped. */
   begin_step(NULL);
   in_source_step = true;
   nir_shader *shader = make(data);
   in_source_step = false;
   stack[depth - 1].shader = shader;
   end_step(true, NULL);
   return shader;
}

void
nc_step_refuses(const char *kind, const char *message)
{
   if (observer && observer->refuses)
      observer->refuses(observer->data, kind, message);
}

void
nc_leave_out_pass(const char *pass)
{
   if (observer && observer->left_out)
      observer->left_out(observer->data, pass);
}

bool
__wrap_comma_separated_list_contains(const char *list, const char *name)
{
   if (strcmp(list, SKIP_LIST) != 0)
      return __real_comma_separated_list_contains(list, name);
   if (!watching())
      return false;

   end_open_step();
   /* Where its end cannot be seen, a step inside another would be blamed for the rest of that. */
   if (NC_LACKS_PROGRESS_HOOKS && depth)
      return false;
   if (!name_step(name, NULL))
      return true;
   if (NC_LACKS_PROGRESS_HOOKS) {
      /* Nothing else may come before the pass, so its shader is taken to be the last step's. */
      stack[depth].progress_guessed = true;
      begin_step(last_shader);
      open_ended = true;
   }
   return false;
}

#if NC_LACKS_PROGRESS_HOOKS
bool
nc_pass_begin(const char *pass, nir_shader *shader)
{
   return begin_own_step(pass, NULL, shader);
}

bool
nc_pass_end(nir_shader *shader, bool progress, const char *when)
{
   return end_own_step(shader, progress, when);
}
#endif

struct blob
__wrap_nir_validate_progress_setup(nir_shader *shader)
{
   if (watching())
      begin_step(shader);
   return (struct blob){0};
}

void
__wrap_nir_validate_shader(nir_shader *shader, const char *when)
{
   if (ends_current_step(shader, when)) {
      open_ended = false;
      end_step(true, when);
   } else if (!observer) {
      __real_nir_validate_shader(shader, when);
   } else if (observer->validate) {
      const struct nc_observer *told = nc_observe(NULL);
      told->validate(told->data, shader);
      nc_observe(told);
   }
}

void
__wrap_nir_validate_progress_finish(UNUSED nir_shader *shader, UNUSED struct blob *before,
                                    bool progress, const char *when)
{
   if (watching() && !progress)
      end_step(false, when);
}

static bool
run_bare_pass(nir_shader *shader, void *data)
{
   bool (**pass)(nir_shader *) = data;
   return (*pass)(shader);
}

/* Makes a step of a pass that some driver calls without NIR_PASS. */
static bool
watch_bare_pass(const char *name, bool (*pass)(nir_shader *), nir_shader *shader)
{
   if (!watching() || (depth && !strcmp(stack[depth - 1].pass, name)))
      return pass(shader);
   return nc_run_step(name, NULL, shader, run_bare_pass, &pass);
}

bool
__wrap_nir_opt_loop(nir_shader *shader)
{
   return watch_bare_pass("nir_opt_loop", __real_nir_opt_loop, shader);
}

#if !NC_LACKS_PROGRESS_HOOKS
bool
__wrap_nir_trivialize_registers(nir_shader *shader)
{
   return watch_bare_pass("nir_trivialize_registers", __real_nir_trivialize_registers, shader);
}
#endif
