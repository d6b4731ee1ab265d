/* SPDX-License-Identifier: MIT */

/* libxml2 parses the manifest and holds it to the schema, so the walk over it checks nothing. A
 * document type is refused as soon as it starts: without one there can be no entity, and nothing
 * to fetch.
 */

#include "corpus/manifest.h"

#include <fnmatch.h>
#include <libxml/parser.h>
#include <libxml/relaxng.h>

#include "corpus/compile/flags.h"
#include "corpus/spirv/specialization.h"
#include "support/file.h"
#include "support/tool.h"

#include "corpus_rng.h"

#define MAX_SIZE (4 << 20)

struct rule {
   const char *pattern;
   bool ignore;
   struct util_dynarray flags, specs;
};

static void
fail(struct nc_manifest *manifest, long line, const char *cause)
{
   if (manifest->error)
      return;
   manifest->error = ralloc_asprintf(manifest, "%s:%ld: %.*s", manifest->path, MAX2(line, 1),
                                     (int)MIN2(strcspn(cause, "\n"), 300), cause);
}

static void
note_error(void *manifest, const xmlError *error)
{
   if (error->level >= XML_ERR_ERROR)
      fail(manifest, error->line, error->message ? error->message : "not XML");
}

static void
refuse_doctype(void *data, UNUSED const xmlChar *name, UNUSED const xmlChar *public_id,
               UNUSED const xmlChar *system_id)
{
   xmlParserCtxt *parser = data;
   fail(parser->_private, parser->input->line, "a DOCTYPE is not allowed, nor are entities");
   xmlStopParser(parser);
}

static xmlDoc *
parse(struct nc_manifest *manifest, const char *bytes, size_t size)
{
   xmlParserCtxt *parser = xmlNewParserCtxt();
   parser->_private = manifest;
   parser->sax->internalSubset = refuse_doctype;
   xmlDoc *document = xmlCtxtReadMemory(parser, bytes, size, NULL, NULL, XML_PARSE_NONET);
   xmlFreeParserCtxt(parser);
   if (!document)
      fail(manifest, 1, size ? "not XML" : "the file is empty");
   return document;
}

/* "" if it is absent. */
static const char *
take_string(void *mem_ctx, xmlChar *string)
{
   const char *copy = ralloc_strdup(mem_ctx, string ? (const char *)string : "");
   xmlFree(string);
   return copy;
}

static const char *
attribute(void *mem_ctx, const xmlNode *node, const char *name)
{
   return take_string(mem_ctx, xmlGetProp(node, BAD_CAST name));
}

static bool
is(const xmlNode *node, const char *name)
{
   return xmlStrEqual(node->name, BAD_CAST name);
}

static void
validate(struct nc_manifest *manifest, xmlDoc *document)
{
   const xmlNode *root = xmlDocGetRootElement(document);
   if (is(root, "corpus") && strcmp(attribute(manifest, root, "version"), "1") != 0)
      fail(manifest, xmlGetLineNo(root), "this nircheck reads <corpus version=\"1\"> only");

   xmlRelaxNGParserCtxt *parser = xmlRelaxNGNewMemParserCtxt(corpus_rng, strlen(corpus_rng));
   xmlRelaxNG *schema = xmlRelaxNGParse(parser);
   xmlRelaxNGValidCtxt *validator = xmlRelaxNGNewValidCtxt(schema);
   if (xmlRelaxNGValidateDoc(validator, document))
      fail(manifest, 1, "it does not follow the schema");
   xmlRelaxNGFreeValidCtxt(validator);
   xmlRelaxNGFree(schema);
   xmlRelaxNGFreeParserCtxt(parser);
}

static void
read_flag(struct nc_manifest *manifest, xmlNode *node, struct util_dynarray *flags)
{
   struct util_dynarray words = nc_array(manifest);
   if (is(node, "options")) {
      nc_split_flags(manifest, take_string(manifest, xmlNodeGetContent(node)), &words);
   } else if (is(node, "define")) {
      const char *equals = xmlHasProp(node, BAD_CAST "value") ? "=" : "";
      nc_add_words(&words,
                   ralloc_asprintf(manifest, "-D%s%s%s", attribute(manifest, node, "name"), equals,
                                   attribute(manifest, node, "value")),
                   NULL);
   } else {
      nc_add_words(&words, is(node, "include") ? "-include" : "-I",
                   attribute(manifest, node, "path"), NULL);
   }

   const char *error = nc_add_flags(manifest, &words, manifest->folder, flags);
   if (error)
      fail(manifest, xmlGetLineNo(node), error);
}

static void
read_spec(struct nc_manifest *manifest, xmlNode *node, struct util_dynarray *specs)
{
   struct nc_spec spec = {
      .origin = ralloc_asprintf(manifest, "%s:%ld", manifest->path, xmlGetLineNo(node)),
   };
   const char *error = nc_spec_parse(manifest, attribute(manifest, node, "id"),
                                     attribute(manifest, node, "value"), &spec);
   if (error)
      fail(manifest, xmlGetLineNo(node), error);
   else
      nc_append(specs, struct nc_spec, spec);
}

/* Whether each part of it names a file or a folder, and so leads downward. */
static bool
is_plain_path(const char *path)
{
   for (const char *part = path;; part++) {
      const size_t length = strcspn(part, "/");
      if (length <= 2 && strspn(part, ".") == length)
         return false;
      part += length;
      if (!*part)
         return true;
   }
}

static void
read_pipeline(struct nc_manifest *manifest, xmlNode *node, struct set *names)
{
   struct nc_manifest_pipeline pipeline = {attribute(manifest, node, "name"), nc_array(manifest)};
   for (xmlNode *item = xmlFirstElementChild(node); item; item = xmlNextElementSibling(item)) {
      const struct nc_manifest_stage stage = {
         attribute(manifest, item, "path"),
         xmlHasProp(item, BAD_CAST "entry") ? attribute(manifest, item, "entry") : NULL};
      if (!is_plain_path(stage.path))
         fail(manifest, xmlGetLineNo(item), "a stage's path must lead down from this folder");
      nc_append(&pipeline.stages, struct nc_manifest_stage, stage);
   }

   bool taken;
   _mesa_set_search_or_add(names, pipeline.name, &taken);
   const unsigned count = util_dynarray_num_elements(&pipeline.stages, struct nc_manifest_stage);
   if (!is_plain_path(pipeline.name))
      fail(manifest, xmlGetLineNo(node), "a pipeline's name must lead down from this folder");
   else if (taken)
      fail(manifest, xmlGetLineNo(node), "an earlier pipeline has the same name");
   else if (count < 2 || count > NC_MAX_STAGES)
      fail(manifest, xmlGetLineNo(node), "a pipeline has from two to five stages");
   nc_append(&manifest->pipelines, struct nc_manifest_pipeline, pipeline);
}

static void
read_rules(struct nc_manifest *manifest, xmlNode *root)
{
   struct set *names = _mesa_set_create(manifest, _mesa_hash_string, _mesa_key_string_equal);
   for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node)) {
      if (is(node, "pipeline")) {
         read_pipeline(manifest, node, names);
         continue;
      }

      struct rule rule = {attribute(manifest, node, "match"), .ignore = is(node, "ignore"),
                          .flags = nc_array(manifest), .specs = nc_array(manifest)};
      for (xmlNode *item = xmlFirstElementChild(node); item; item = xmlNextElementSibling(item)) {
         if (is(item, "spec"))
            read_spec(manifest, item, &rule.specs);
         else
            read_flag(manifest, item, &rule.flags);
      }
      nc_append(&manifest->rules, struct rule, rule);
   }
}

struct nc_manifest *
nc_manifest_read(void *mem_ctx, const char *folder)
{
   struct nc_manifest *manifest = rzalloc(mem_ctx, struct nc_manifest);
   manifest->folder = ralloc_strdup(manifest, folder);
   manifest->path = nc_path_join(manifest, folder, NC_MANIFEST_NAME);
   manifest->rules = manifest->pipelines = nc_array(manifest);

   size_t size;
   char *error = NULL;
   char *bytes = nc_read_file(manifest, manifest->path, &size, &error);
   manifest->error = error;
   if (bytes && size > MAX_SIZE)
      fail(manifest, 1, "larger than the limit of 4 MiB");

   /* The cast is for libxml2 before 2.12, whose errors are not const. */
   xmlSetStructuredErrorFunc(manifest, (xmlStructuredErrorFunc)note_error);
   xmlDoc *document = manifest->error ? NULL : parse(manifest, bytes, size);
   if (!manifest->error)
      validate(manifest, document);
   if (!manifest->error)
      read_rules(manifest, xmlDocGetRootElement(document));
   xmlSetStructuredErrorFunc(NULL, NULL);

   xmlFreeDoc(document);
   ralloc_free(bytes);
   return manifest;
}

/* "*" matches "/" too, and a pattern that matches a folder matches all that is in it. */
static bool
matches(const struct rule *rule, const char *path)
{
   return !fnmatch(rule->pattern, path, FNM_LEADING_DIR);
}

bool
nc_manifest_ignores(const struct nc_manifest *manifest, const char *path)
{
   util_dynarray_foreach(&manifest->rules, struct rule, rule) {
      if (rule->ignore && matches(rule, path))
         return true;
   }
   return false;
}

void
nc_manifest_apply(const struct nc_manifest *manifest, const char *path, struct util_dynarray *flags,
                  struct util_dynarray *specs)
{
   util_dynarray_foreach(&manifest->rules, struct rule, rule) {
      if (!matches(rule, path))
         continue;
      util_dynarray_append_dynarray(flags, &rule->flags);
      util_dynarray_foreach(&rule->specs, struct nc_spec, spec) {
         struct nc_spec copy = *spec;
         copy.required = !strcmp(rule->pattern, path);
         nc_append(specs, struct nc_spec, copy);
      }
   }
}
