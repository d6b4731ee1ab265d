/* SPDX-License-Identifier: MIT */

/* Printing, cutting and running a parsed chain. */

#include "passes/chain/items.h"
#include "passes/table/follow.h"
#include "passes/target.h"

#define foreach_item(item, chain) util_dynarray_foreach(&(chain)->items, struct nc_item, item)

struct nc_chain *
nc_chain_create(void *mem_ctx)
{
   struct nc_chain *chain = ralloc(mem_ctx, struct nc_chain);
   util_dynarray_init(&chain->items, chain);
   return chain;
}

static void
append_option(char **text, const struct nc_item *item)
{
   ralloc_strcat(text, item->option->name);
   if (item->option->type == NC_PARAM_BOOL && item->value)
      return;
   char *value = nc_value_text(NULL, item->option, item->value);
   ralloc_asprintf_append(text, "=%s", value);
   ralloc_free(value);
}

char *
nc_chain_text(void *mem_ctx, const struct nc_chain *chain)
{
   char *text = ralloc_strdup(mem_ctx, "");
   bool in_options = false;
   foreach_item(item, chain) {
      const bool is_option = item->type == NC_ITEM_OPTION;
      if (*text)
         ralloc_strcat(&text, in_options && !is_option ? ")," : ",");

      if (is_option) {
         ralloc_strcat(&text, in_options ? "" : "options(");
         append_option(&text, item);
      } else if (item->type == NC_ITEM_CALL) {
         ralloc_strcat(&text, nc_call_text(text, &item->call));
      } else {
         ralloc_asprintf_append(&text, "%s(%s)", item->type == NC_ITEM_LOOP ? "loop" : "try",
                                nc_chain_text(text, item->body));
      }
      in_options = is_option;
   }
   ralloc_strcat(&text, in_options ? ")" : "");
   return text;
}

unsigned
nc_chain_length(const struct nc_chain *chain)
{
   unsigned length = 0;
   foreach_item(item, chain)
      length += item->body ? nc_chain_length(item->body) : 1;
   return length;
}

struct nc_chain *
nc_chain_without(void *mem_ctx, const struct nc_chain *chain, const bool *drop)
{
   struct nc_chain *copy = nc_chain_create(mem_ctx);
   foreach_item(item, chain) {
      struct nc_item kept = *item;
      if (item->body)
         kept.body = nc_chain_without(copy, item->body, drop);
      if (item->body ? nc_chain_length(kept.body) : !*drop)
         nc_append(&copy->items, struct nc_item, kept);
      drop += item->body ? nc_chain_length(item->body) : 1;
   }
   return copy;
}

const char *
nc_chain_refuses(const struct nc_chain *chain, nir_shader *shader)
{
   foreach_item(item, chain) {
      if (item->type == NC_ITEM_CALL) {
         const struct nc_precondition *missed = nc_missed_precondition(&item->call, shader);
         return missed ? nc_precondition_text(shader, missed) : NULL;
      }
      if (item->body)
         return item->type == NC_ITEM_TRY ? NULL : nc_chain_refuses(item->body, shader);
   }
   return NULL;
}

struct run {
   struct nc_pipeline *pipeline;
   struct nc_stage *stages; /* those that it runs on */
   unsigned num_stages;
   struct nc_chain *options; /* those set so far, each once */
   char *options_text;
};

/* Snapshots of a shader point to the options that it had then, so those are never changed. */
static void
set_option(struct run *run, const struct nc_item *item)
{
   for (unsigned i = 0; i < run->num_stages; i++) {
      nir_shader *shader = run->stages[i].shader;
      nir_shader_compiler_options *options =
         ralloc_memdup(run->pipeline->mem_ctx, shader->options, sizeof(*options));
      nc_compiler_option_set(options, item->option, item->value);
      shader->options = options;
   }

   run->options_text = NULL;
   foreach_item(earlier, run->options) {
      if (earlier->option == item->option) {
         earlier->value = item->value;
         return;
      }
   }
   nc_append(&run->options->items, struct nc_item, *item);
}

struct stage_call {
   const struct nc_call *call;
   struct nc_interface *interface;
};

static bool
call_pass(nir_shader *shader, void *data)
{
   const struct stage_call *on = data;
   return nc_call_and_follow(on->call, shader, on->interface);
}

static bool
call_link(nir_shader *producer, nir_shader *consumer, void *data)
{
   const struct nc_call *call = data;
   return call->pass->link(producer, consumer, call->args);
}

/* `consumer` is NULL unless the pass links. */
static bool
run_step(struct run *run, struct nc_call *call, struct nc_stage *stage, nir_shader *consumer)
{
   struct nc_pipeline *pipeline = run->pipeline;
   if (call->pass->stage) {
      call->pass->stage(pipeline, stage);
      return false;
   }

   if (!run->options_text)
      run->options_text = nc_chain_text(pipeline->mem_ctx, run->options);
   char *text = nc_call_text(pipeline->mem_ctx, call);
   if (*run->options_text)
      text = ralloc_asprintf(pipeline->mem_ctx, "%s,%s", run->options_text, text);
   if (consumer)
      return nc_run_linking_step(call->pass->name, text, stage->shader, consumer, call_link, call);
   return nc_run_step(call->pass->name, text, stage->shader, call_pass,
                      &(struct stage_call){call, stage->interface});
}

/* A pass is left out for a stage that misses its precondition. That is an error only if the pass
 * runs on no stage.
 */
static bool
run_call(struct run *run, struct nc_call *call, bool optional)
{
   struct nc_pipeline *pipeline = run->pipeline;
   const struct nc_pass *pass = call->pass;
   const struct nc_precondition *refusal = NULL;
   unsigned ran = 0, left_out = 0;
   bool progress = false;
   for (unsigned i = 0; i < run->num_stages; i++) {
      struct nc_stage *stage = &run->stages[i];
      nir_shader *consumer = pass->link ? nc_next_shader(pipeline, stage) : NULL;
      if (pass->link && !consumer)
         continue;

      const struct nc_precondition *missed =
         consumer ? nc_missed_link_precondition(call, stage->shader, consumer)
                  : nc_missed_precondition(call, stage->shader);
      if (!nc_pass_is_for(pass, stage->shader)) {
         if (!refusal && missed && missed->property == NC_PROPERTY_OTHER_STAGE)
            refusal = missed;
      } else if (missed) {
         refusal = missed;
         left_out++;
      } else {
         progress |= run_step(run, call, stage, consumer);
         ran++;
      }
   }

   if (!ran && refusal && !optional) {
      pipeline->error = ralloc_asprintf(pipeline->mem_ctx, "%s needs %s", pass->name,
                                        nc_precondition_text(pipeline->mem_ctx, refusal));
      return false;
   }
   /* A graphics chain names the passes of every stage, and that is not worth counting. */
   const bool unused = !ran && !(optional && nc_is_graphics(run->stages->shader));
   for (left_out = MAX2(left_out, unused); left_out; left_out--)
      nc_leave_out_pass(pass->name);
   return progress;
}

static bool
run_items(struct run *run, const struct nc_chain *chain, bool optional)
{
   bool progress = false;
   foreach_item(item, chain) {
      switch (item->type) {
      case NC_ITEM_CALL:
         progress |= run_call(run, &item->call, optional);
         break;
      case NC_ITEM_OPTION:
         set_option(run, item);
         break;
      case NC_ITEM_LOOP:
         while (run_items(run, item->body, optional))
            progress = true;
         break;
      case NC_ITEM_TRY:
         progress |= run_items(run, item->body, true);
         break;
      }
      if (run->pipeline->error || run->pipeline->skip)
         return false;
   }
   return progress;
}

bool
nc_chain_run(const struct nc_chain *chain, struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   struct run run = {pipeline, stage ? stage : pipeline->stages,
                     .num_stages = stage ? 1 : nc_num_stages(pipeline),
                     .options = nc_chain_create(pipeline->mem_ctx)};
   return run_items(&run, chain, false);
}
