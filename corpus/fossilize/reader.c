/* SPDX-License-Identifier: MIT */

#include "corpus/fossilize/reader.h"

#include "util/blob.h"

/* JSON takes many times its size once it is parsed. */
#define MAX_JSON_SIZE (8u << 20)

static void
destroy(void *r)
{
   json_decref(((struct nc_foz_reader *)r)->documents);
}

struct nc_foz_reader *
nc_foz_reader(const struct nc_archive *archive)
{
   struct nc_foz_reader *r = ralloc(NULL, struct nc_foz_reader);
   *r = (struct nc_foz_reader){archive, .documents = json_array()};
   ralloc_set_destructor(r, destroy);
   return r;
}

void *
nc_foz_fail(struct nc_foz_reader *r, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   if (!r->error)
      r->error = ralloc_vasprintf(r, format, args);
   va_end(args);
   return NULL;
}

json_t *
nc_foz_keep(struct nc_foz_reader *r, json_t *value)
{
   json_array_append_new(r->documents, value);
   return value;
}

uint64_t
nc_foz_hash(const json_t *value)
{
   return json_is_string(value) ? strtoull(json_string_value(value), NULL, 16) : 0;
}

/* `binary` gets what follows the JSON. */
static json_t *
read_object(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash, struct blob_reader *binary)
{
   /* An entry has a table of its kind, by hash. Render passes are of two kinds. */
   static const char *const tables[NC_FOZ_NUM_TAGS] = {
      NULL,           "samplers",          "setLayouts",       "pipelineLayouts", "shaderModules",
      "renderPasses", "graphicsPipelines", "computePipelines",
   };
   const char *what = nc_foz_describe(r, tag, hash), *error;
   const struct nc_foz_entry *entry = nc_archive_find(r->archive, tag, hash);
   if (!entry)
      return nc_foz_fail(r, "%s is %s", what,
                         r->archive->damage.size ? "damaged or missing" : "not in the archive");

   size_t size;
   const char *payload = nc_archive_read(r, r->archive, entry, &size, &error);
   if (!payload)
      return nc_foz_fail(r, "%s cannot be read: %s", what, error);
   const size_t length = strlen(payload);
   if (length > MAX_JSON_SIZE)
      return nc_foz_fail(r, "%s has more than the limit of 8 MiB of JSON", what);

   json_error_t syntax;
   json_t *document = nc_foz_keep(r, json_loadb(payload, length, 0, &syntax));
   if (!document)
      return nc_foz_fail(r, "%s is not valid JSON: %s", what, syntax.text);
   const json_int_t version = json_integer_value(json_object_get(document, "version"));
   if (version < NC_FOZ_OLDEST_VERSION || version > NC_FOZ_NEWEST_VERSION)
      return nc_foz_fail(r, "%s is of version %lld, which is not known", what, version);
   blob_reader_init(binary, payload + length + 1, size - MIN2(length + 1, size));
   if (tag == NC_FOZ_APPLICATION)
      return document;

   json_t *table = json_object_get(document, tables[tag]), *object;
   const char *key;
   if (!table && tag == NC_FOZ_RENDER_PASS)
      table = json_object_get(document, "renderPasses2");
   json_object_foreach(table, key, object) {
      if (strtoull(key, NULL, 16) == hash && json_is_object(object))
         return object;
   }
   return nc_foz_fail(r, "the entry of %s does not describe it", what);
}

json_t *
nc_foz_object(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash)
{
   struct blob_reader binary;
   return r->error ? NULL : read_object(r, tag, hash, &binary);
}

uint8_t *
nc_foz_bytes(struct nc_foz_reader *r, const json_t *text, const json_t *size)
{
   static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
   const char *next = json_is_string(text) ? json_string_value(text) : "";
   const uint64_t wanted = json_integer_value(size);
   if (wanted > strspn(next, digits) * 6 / 8)
      return nc_foz_fail(r, "Base64 data is shorter than its stated size");

   uint8_t *bytes = ralloc_size(r, wanted + 1);
   uint32_t held = 0;
   for (size_t count = 0, bits = 0; count < wanted; next++) {
      held = held << 6 | (strchr(digits, *next) - digits);
      bits += 6;
      if (bits >= 8) {
         bits -= 8;
         bytes[count++] = held >> bits;
      }
   }
   return bytes;
}

/* Each word takes seven bits from a byte, the lowest first, and goes on while the eighth is set. */
static bool
decode_varints(struct blob_reader *bytes, struct nc_spirv spirv)
{
   for (size_t i = 0; i < spirv.num_words; i++) {
      uint8_t byte = 0x80;
      spirv.words[i] = 0;
      for (unsigned shift = 0; byte & 0x80; shift += 7) {
         if (shift >= 32 || bytes->current == bytes->end)
            return false;
         byte = *bytes->current++;
         spirv.words[i] |= (uint32_t)(byte & 0x7f) << shift;
      }
   }
   return bytes->current == bytes->end;
}

struct nc_spirv
nc_foz_module(struct nc_foz_reader *r, void *mem_ctx, uint64_t hash)
{
   struct blob_reader binary;
   const json_t *module = r->error ? NULL : read_object(r, NC_FOZ_SHADER_MODULE, hash, &binary);
   if (!module)
      return (struct nc_spirv){0};

   const json_t *code_size = json_object_get(module, "codeSize"),
                *varints = json_object_get(module, "varintSize");
   const uint64_t size = json_integer_value(code_size), count = json_integer_value(varints),
                  offset = json_integer_value(json_object_get(module, "varintOffset")),
                  available = binary.end - binary.current;
   void *bytes = NULL;
   if (!varints) {
      bytes = nc_foz_bytes(r, json_object_get(module, "code"), code_size);
   } else if (offset <= available && count <= available - offset && size / 4 <= count) {
      blob_reader_init(&binary, binary.current + offset, count);
      bytes = rzalloc_size(r, size + 1);
      bytes = decode_varints(&binary, (struct nc_spirv){bytes, size / 4}) ? bytes : NULL;
   }

   struct nc_spirv spirv = {0};
   const char *error = bytes ? nc_spirv_from_bytes(r, bytes, size, &spirv)
                             : "its code does not have its stated size";
   if (error) {
      nc_foz_fail(r, "%s: %s", nc_foz_describe(r, NC_FOZ_SHADER_MODULE, hash), error);
      return (struct nc_spirv){0};
   }
   spirv.words = ralloc_memdup(mem_ctx, spirv.words, spirv.num_words * sizeof(*spirv.words));
   return spirv;
}
