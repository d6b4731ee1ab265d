/* SPDX-License-Identifier: MIT */

#include "ir/interface/draw_text.h"

#include <inttypes.h>

#include "ir/interface/values.h"

/* A number, or several in a row, or with no `count` a flag. It is left out if it is zero. */
struct setting {
   const char *key;
   unsigned offset, count;
   uint32_t max;
};

#define NUMBERS(member, max)                                                                       \
   {                                                                                               \
#member, offsetof(struct nc_draw, member), sizeof(((struct nc_draw *)NULL)->member) / 4, max \
   }
#define RASTER(member, count, max)                                                                 \
   {                                                                                               \
#member, offsetof(struct nc_draw, raster.member), count, max                                 \
   }

static const struct setting draw_settings[] = {
   NUMBERS(vertices, 1024),
   NUMBERS(instances, 64),
   NUMBERS(first_vertex, UINT32_MAX),
   NUMBERS(first_instance, UINT32_MAX),
   NUMBERS(draw_id, UINT32_MAX),
   NUMBERS(view, 31),
   {"indexed", offsetof(struct nc_draw, indexed), 0, 0},
   NUMBERS(patch_vertices, 32),
   NUMBERS(domain_points, 256),
   {"groups", offsetof(struct nc_draw, groups), 3, 16},
   {0},
};

static const struct setting raster_settings[] = {
   RASTER(primitives, 1, 64),    RASTER(origin, 2, 16384),     RASTER(quads, 2, 64),
   RASTER(samples, 1, 8),        RASTER(layer, 1, UINT32_MAX), RASTER(viewport, 1, UINT32_MAX),
   RASTER(sample_shading, 0, 0), RASTER(back_facing, 0, 0),    {0},
};

static void
write_settings(FILE *out, const struct setting *setting, const struct nc_draw *draw)
{
   static const uint32_t zeros[3];
   for (; setting->key; setting++) {
      const void *at = (const char *)draw + setting->offset;
      if (!memcmp(at, zeros, MAX2(4 * setting->count, sizeof(bool))))
         continue;
      fprintf(out, " %s", setting->key);
      for (unsigned i = 0; i < setting->count; i++)
         fprintf(out, "%c%u", i ? ' ' : '=', ((const uint32_t *)at)[i]);
   }
}

void
nc_write_draw(FILE *out, const struct nc_draw *draw)
{
   fputs("draw", out);
   write_settings(out, draw_settings, draw);
   if (!draw->raster.window[0][3] && !draw->raster.quads[0]) {
      fputc('\n', out);
      return;
   }

   fputs("\nraster", out);
   write_settings(out, raster_settings, draw);
   if (draw->raster.uncovered)
      fprintf(out, " uncovered=0x%" PRIx64, draw->raster.uncovered);
   fputs("\nwindow", out);
   for (unsigned i = 0; i < 12; i++) {
      char word[NC_SCALAR_TEXT_SIZE];
      nc_format_scalar(word, nir_type_float32, (const uint8_t *)&draw->raster.window[i / 4][i % 4]);
      fprintf(out, "%s %s", i && i % 4 == 0 ? " " : "", word);
   }
   fputc('\n', out);
}

/* Returns false if no setting comes next. */
static bool
read_setting(struct nc_scanner *s, const struct setting *setting, struct nc_draw *draw)
{
   while (setting->key && !nc_scan_accept(s, setting->key))
      setting++;
   void *at = (char *)draw + setting->offset;
   if (setting->key && !setting->count)
      *(bool *)at = true;
   for (unsigned i = 0; i < setting->count; i++)
      ((uint32_t *)at)[i] = nc_scan_number(s, setting->key, 0, setting->max);
   return setting->key;
}

static void
read_raster(struct nc_scanner *s, struct nc_draw *draw)
{
   for (;;) {
      if (nc_scan_accept(s, "uncovered")) {
         nc_parse_scalar(s, nc_scan_word(s, "the mask"), nir_type_uint64,
                         (uint8_t *)&draw->raster.uncovered);
      } else if (!read_setting(s, raster_settings, draw)) {
         break;
      }
   }
   if (!util_is_power_of_two_or_zero(draw->raster.samples))
      nc_scan_fail(s, "samples must be a power of two");
}

bool
nc_scan_draw(struct nc_scanner *s, struct nc_draw *draw)
{
   if (nc_scan_accept(s, "draw")) {
      while (read_setting(s, draw_settings, draw))
         continue;
   } else if (nc_scan_accept(s, "raster")) {
      read_raster(s, draw);
   } else if (nc_scan_accept(s, "window")) {
      for (unsigned i = 0; i < 12; i++) {
         nc_parse_scalar(s, nc_scan_word(s, "a coordinate"), nir_type_float32,
                         (uint8_t *)&draw->raster.window[i / 4][i % 4]);
      }
   } else {
      return false;
   }
   draw->vertices = MAX2(draw->vertices, 1);
   return true;
}
