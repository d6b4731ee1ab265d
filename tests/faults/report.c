/* SPDX-License-Identifier: MIT */

/* Passes that upset the run as a whole. Each acts only on a shader that has an ixor. */

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "hooks/steps.h"
#include "ir/shader.h"
#include "passes/table/table.h"

static bool
has_xor(nir_shader *shader)
{
   nir_foreach_block(block, nc_entry_impl(shader)) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_alu && nir_instr_as_alu(instr)->op == nir_op_ixor)
            return true;
      }
   }
   return false;
}

/* Makes the file "marker" in the working folder. Returns false if it was there already. */
static bool
leave_marker(void)
{
   return close(open("marker", O_WRONLY | O_CREAT | O_EXCL, 0600)) == 0;
}

static bool
crash_once(nir_shader *shader)
{
   if (has_xor(shader) && leave_marker())
      abort();
   return false;
}

/* Uses no CPU time, so only an interrupt or --time ends it. */
static bool
wait_for_ever(nir_shader *shader)
{
   while (has_xor(shader)) {
      leave_marker();
      pause();
   }
   return false;
}

static bool
signal_worker(nir_shader *shader, int signal)
{
   if (has_xor(shader)) {
      kill(getppid(), signal);
      pause();
   }
   return false;
}

static bool
kill_worker(nir_shader *shader)
{
   return signal_worker(shader, SIGKILL);
}

static bool
terminate_worker(nir_shader *shader)
{
   return signal_worker(shader, SIGTERM);
}

static bool
exit_with_markup(nir_shader *shader)
{
   if (has_xor(shader)) {
      fputs("</script><img src=x onerror=\"document.title='run'\"> ]]> & \033[2J\001 \xff\n",
            stderr);
      _exit(3);
   }
   return false;
}

static void
leave_out_a_pass(UNUSED struct nc_pipeline *pipeline, UNUSED struct nc_stage *stage)
{
   nc_leave_out_pass("picky_pass");
}

static __attribute__((constructor)) void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "crash_once", .plain = crash_once},
      {.name = "wait_for_ever", .plain = wait_for_ever},
      {.name = "kill_worker", .plain = kill_worker},
      {.name = "terminate_worker", .plain = terminate_worker},
      {.name = "exit_with_markup", .plain = exit_with_markup},
      {.name = "leave_out_a_pass", .stage = leave_out_a_pass},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
