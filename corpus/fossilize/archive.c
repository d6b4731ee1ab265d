/* SPDX-License-Identifier: MIT */

/* An entry is named by 40 hexadecimal digits, of which the last 32 are its tag and its hash. Four
 * little-endian words follow: the size as stored, how it is stored, a CRC-32 of those bytes or 0,
 * and the size once inflated.
 */

#include "corpus/fossilize/archive.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <zlib.h>

#define FILE_HEADER_SIZE 16
#define NAME_SIZE 40
#define HASH_DIGITS 16
#define HEADER_SIZE (NAME_SIZE + 16)
#define CHUNK_SIZE (64u << 10)
#define MAX_PAYLOAD_SIZE (64u << 20)
/* After so many, the rest of the file counts as one. */
#define MAX_DAMAGED_STRETCHES 10000

enum storage {
   PLAIN = 1,
   DEFLATED = 2,
};

struct header {
   uint64_t tag, hash;
   uint32_t stored_size, storage, crc, size;
};

struct scan {
   struct nc_archive *archive;
   FILE *file;
   uint64_t size;
   char chunk[CHUNK_SIZE];
};

bool
nc_foz_parse_hash(const char *text, uint64_t *hash)
{
   char digits[HASH_DIGITS + 1] = "";
   for (unsigned i = 0; i < HASH_DIGITS; i++) {
      if (!isxdigit((unsigned char)text[i]))
         return false;
      digits[i] = text[i];
   }
   *hash = strtoull(digits, NULL, 16);
   return true;
}

char *
nc_foz_describe(void *mem_ctx, unsigned tag, uint64_t hash)
{
   static const char *const names[NC_FOZ_NUM_TAGS] = {
      "application",   "sampler",     "descriptor set layout", "pipeline layout",
      "shader module", "render pass", "graphics pipeline",     "compute pipeline",
   };
   return ralloc_asprintf(mem_ctx, "%s %016" PRIx64, tag < NC_FOZ_NUM_TAGS ? names[tag] : "entry",
                          hash);
}

static bool
parse_header(const char bytes[HEADER_SIZE], struct header *header)
{
   uint32_t words[4];
   uint64_t start;
   memcpy(words, bytes + NAME_SIZE, sizeof(words));
   *header = (struct header){.stored_size = le32toh(words[0]),
                             .storage = le32toh(words[1]),
                             .crc = le32toh(words[2]),
                             .size = le32toh(words[3])};
   return (header->storage == PLAIN || header->storage == DEFLATED) &&
          nc_foz_parse_hash(bytes, &start) &&
          nc_foz_parse_hash(bytes + NAME_SIZE - 2 * (size_t)HASH_DIGITS, &header->tag) &&
          nc_foz_parse_hash(bytes + NAME_SIZE - HASH_DIGITS, &header->hash);
}

static bool
read_at(FILE *file, uint64_t offset, void *bytes, size_t size)
{
   /* A seek would empty the stream's buffer. */
   return ((uint64_t)ftello(file) == offset || !fseeko(file, offset, SEEK_SET)) &&
          fread(bytes, 1, size, file) == size;
}

static bool
read_header(FILE *file, uint64_t offset, struct header *header)
{
   char bytes[HEADER_SIZE];
   return read_at(file, offset, bytes, sizeof(bytes)) && parse_header(bytes, header);
}

/* Where the first header from `offset` on starts, or the end of the file. */
static uint64_t
find_header(struct scan *scan, uint64_t offset)
{
   while (offset + HEADER_SIZE <= scan->size) {
      const size_t size = MIN2(CHUNK_SIZE, scan->size - offset);
      struct header header;
      if (!read_at(scan->file, offset, scan->chunk, size))
         break;
      for (size_t i = 0; i + HEADER_SIZE <= size; i++) {
         if (parse_header(scan->chunk + i, &header))
            return offset + i;
      }
      offset += size - HEADER_SIZE + 1;
   }
   return scan->size;
}

static bool
has_right_checksum(struct scan *scan, uint64_t offset, const struct header *header)
{
   uLong crc = crc32(0, NULL, 0);
   for (uint64_t done = 0; header->crc && done < header->stored_size; done += CHUNK_SIZE) {
      const size_t size = MIN2(CHUNK_SIZE, header->stored_size - done);
      if (!read_at(scan->file, offset + done, scan->chunk, size))
         return false;
      crc = crc32(crc, (const Bytef *)scan->chunk, size);
   }
   return crc == header->crc;
}

static void PRINTFLIKE(3, 4) add_damage(struct scan *scan, uint64_t offset, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   const struct nc_foz_damage damage = {offset, ralloc_vasprintf(scan->archive, format, args)};
   va_end(args);
   nc_append(&scan->archive->damage, struct nc_foz_damage, damage);
}

/* Returns where the next entry starts. A size that is itself damaged must not cost the entries that
 * it skips, so after any fault the next is searched for.
 */
static uint64_t
scan_entry(struct scan *scan, uint64_t offset)
{
   struct header header, next;
   if (!read_header(scan->file, offset, &header)) {
      const uint64_t end = find_header(scan, offset + 1);
      if (offset + HEADER_SIZE > scan->size)
         add_damage(scan, offset, "the archive is cut off in the header at byte %" PRIu64, offset);
      else
         add_damage(scan, offset,
                    "bytes %" PRIu64 " to %" PRIu64 " are damaged: no entry starts there", offset,
                    end - 1);
      return end;
   }

   const uint64_t start = offset + HEADER_SIZE, end = start + header.stored_size;
   const char *fault = NULL;
   if (end > scan->size)
      fault = "it runs past the end of the file";
   else if (MAX2(header.stored_size, header.size) > MAX_PAYLOAD_SIZE)
      fault = "it is larger than the limit of 64 MiB";
   else if (!has_right_checksum(scan, start, &header))
      fault = "its checksum is wrong";
   else if (!header.crc && !read_header(scan->file, end, &next) && find_header(scan, start) < end)
      fault = "its size is wrong";

   if (!fault) {
      const struct nc_foz_entry entry = {header.hash, offset, header.tag};
      if (header.tag < NC_FOZ_NUM_TAGS)
         nc_append(&scan->archive->entries, struct nc_foz_entry, entry);
      return end;
   }

   const uint64_t found = find_header(scan, start);
   const char *what = nc_foz_describe(scan, MIN2(header.tag, NC_FOZ_NUM_TAGS), header.hash);
   if (end > scan->size && found == scan->size)
      add_damage(scan, offset, "the archive is cut off in %s, at byte %" PRIu64, what, scan->size);
   else
      add_damage(scan, offset, "%s at byte %" PRIu64 " cannot be read: %s", what, offset, fault);
   return found;
}

static const char *
check_magic(struct scan *scan)
{
   uint8_t magic[FILE_HEADER_SIZE];
   if (!read_at(scan->file, 0, magic, sizeof(magic)))
      return "too short to be a Fossilize archive";
   if (memcmp(magic, NC_FOZ_MAGIC "\0\0", FILE_HEADER_SIZE - 1) != 0)
      return "not a Fossilize archive: its first bytes are wrong";

   const unsigned version = magic[FILE_HEADER_SIZE - 1];
   if (version >= NC_FOZ_OLDEST_VERSION && version <= NC_FOZ_NEWEST_VERSION)
      return NULL;
   return ralloc_asprintf(scan->archive,
                          "a Fossilize archive of version %u, and only %u and %u are known",
                          version, NC_FOZ_OLDEST_VERSION, NC_FOZ_NEWEST_VERSION);
}

static int
compare_keys(const void *first, const void *second)
{
   const struct nc_foz_entry *a = first, *b = second;
   return a->tag != b->tag ? (int)a->tag - (int)b->tag : (a->hash > b->hash) - (a->hash < b->hash);
}

static int
compare_entries(const void *first, const void *second)
{
   const struct nc_foz_entry *a = first, *b = second;
   const int order = compare_keys(a, b);
   return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

/* Of two entries with one name, the first counts. */
static void
sort_entries(struct util_dynarray *entries)
{
   struct nc_foz_entry *all = entries->data;
   const size_t count = util_dynarray_num_elements(entries, struct nc_foz_entry);
   size_t kept = 0;
   if (count)
      qsort(all, count, sizeof(*all), compare_entries);
   for (size_t i = 0; i < count; i++) {
      if (!kept || compare_keys(&all[kept - 1], &all[i]))
         all[kept++] = all[i];
   }
   entries->size = kept * sizeof(*all);
   util_dynarray_trim(entries);
}

struct nc_archive *
nc_archive_index(void *mem_ctx, const char *path)
{
   struct nc_archive *archive = rzalloc(mem_ctx, struct nc_archive);
   archive->path = ralloc_strdup(archive, path);
   archive->entries = archive->damage = nc_array(archive);

   struct stat status;
   FILE *file = fopen(path, "rbe");
   if (!file || fstat(fileno(file), &status)) {
      archive->error = ralloc_strdup(archive, strerror(errno));
   } else {
      struct scan *scan = rzalloc(NULL, struct scan);
      scan->archive = archive;
      scan->file = file;
      scan->size = status.st_size;
      archive->error = check_magic(scan);
      for (uint64_t offset = FILE_HEADER_SIZE; !archive->error && offset < scan->size;) {
         if (util_dynarray_num_elements(&archive->damage, struct nc_foz_damage) ==
             MAX_DAMAGED_STRETCHES) {
            add_damage(scan, offset,
                       "it is damaged in too many places, and is not read past byte %" PRIu64,
                       offset);
            break;
         }
         offset = scan_entry(scan, offset);
      }
      ralloc_free(scan);
   }
   if (file)
      fclose(file);
   sort_entries(&archive->entries);
   return archive;
}

const struct nc_foz_entry *
nc_archive_find(const struct nc_archive *archive, enum nc_foz_tag tag, uint64_t hash)
{
   const struct nc_foz_entry key = {.hash = hash, .tag = tag};
   const size_t count = util_dynarray_num_elements(&archive->entries, struct nc_foz_entry);
   return count ? bsearch(&key, archive->entries.data, count, sizeof(key), compare_keys) : NULL;
}

/* The payload as it is stored, and then a zero. NULL unless it is still what the index found. */
static char *
read_stored(void *mem_ctx, FILE *file, const struct nc_foz_entry *entry, struct header *header)
{
   if (!read_header(file, entry->offset, header) || header->hash != entry->hash ||
       MAX2(header->stored_size, header->size) > MAX_PAYLOAD_SIZE)
      return NULL;

   char *stored = rzalloc_size(mem_ctx, header->stored_size + 1);
   const bool whole = read_at(file, entry->offset + HEADER_SIZE, stored, header->stored_size);
   return whole && (!header->crc ||
                    crc32(0, (const Bytef *)stored, header->stored_size) == header->crc)
             ? stored
             : NULL;
}

char *
nc_archive_read(void *mem_ctx, const struct nc_archive *archive, const struct nc_foz_entry *entry,
                size_t *size, const char **error)
{
   FILE *file = fopen(archive->path, "rbe");
   if (!file) {
      *error = ralloc_strdup(mem_ctx, strerror(errno));
      return NULL;
   }
   struct header header;
   char *stored = read_stored(mem_ctx, file, entry, &header);
   fclose(file);
   if (!stored) {
      *error = "the archive has changed since it was opened";
      return NULL;
   }

   *size = header.size;
   *error = "it does not have the size that its header gives";
   if (header.storage == PLAIN)
      return header.size == header.stored_size ? stored : NULL;

   char *payload = ralloc_size(mem_ctx, header.size + 1);
   uLongf inflated = header.size;
   const int status =
      uncompress((Bytef *)payload, &inflated, (const Bytef *)stored, header.stored_size);
   ralloc_free(stored);
   payload[header.size] = '\0';
   if (status == Z_DATA_ERROR)
      *error = "its compressed data is damaged";
   return status == Z_OK && inflated == header.size ? payload : NULL;
}
