/* SPDX-License-Identifier: MIT */

/* Mesa's drm-shim has two halves: one answers a kernel driver's ioctls, and the other takes over
 * much of libc to show a render node in /dev/dri. Only the first is linked, since the second would
 * be in the way of all our own files.
 *
 * A device is the memory file in which the shim keeps its buffers, so opening, duplicating and
 * mapping it need no help. libdrm is never asked for the machine's devices, and a DRM ioctl on any
 * other file fails.
 */

#include "passes/targets/drivers/shim.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/process.h"

#include "drm-shim/drm_shim.h"
#include "radeon_drm.h"
#include "util/list.h"
#include "util/ralloc.h"

#define ATI_VENDOR_ID 0x1002

/* drm_shim_driver_init() of each kernel driver. */
void nc_amdgpu_shim_init(void), nc_radeon_shim_init(void);

struct device {
   struct list_head link;
   enum nc_shim_kernel kernel;
   char *chip_setting;
   ino_t inode;
   struct shim_device state; /* the shim has one global, where this is during a call */
};

static struct list_head devices = {&devices, &devices};
static const struct device *selected;

/* These two belong to the half that is left out. */
int render_node_minor;

void
drm_shim_override_file(UNUSED const char *contents, UNUSED const char *path_format, ...)
{
}

static struct device *
newest_device(void)
{
   return list_is_empty(&devices) ? NULL : list_first_entry(&devices, struct device, link);
}

/* A kernel driver keeps its chip in a variable of its own, which it sets from the environment. */
static void
select_chip(const struct device *device)
{
   char **const outer = environ;
   environ = (char *[]){device->chip_setting, NULL};
   (device->kernel == NC_SHIM_AMDGPU ? nc_amdgpu_shim_init : nc_radeon_shim_init)();
   environ = outer;
   /* r600 has OpenGL 4.6 from this version of the kernel driver on. */
   if (device->kernel == NC_SHIM_RADEON)
      shim_device.version_minor = MAX2(shim_device.version_minor, 51);
   selected = device;
}

void
drm_shim_driver_init(void)
{
   select_chip(newest_device());
}

int
nc_shim_open(enum nc_shim_kernel kernel, const char *chip)
{
   struct device *device = rzalloc(NULL, struct device);
   device->kernel = kernel;
   device->chip_setting =
      ralloc_asprintf(device, "%s_GPU_ID=%s", kernel == NC_SHIM_AMDGPU ? "AMDGPU" : "RADEON", chip);
   list_add(&device->link, &devices);

   shim_device = (struct shim_device){0};
   drm_shim_device_init();
   drm_shim_fd_register(shim_device.mem_fd, NULL);
   device->state = shim_device;

   struct stat file;
   if (fstat(shim_device.mem_fd, &file))
      nc_give_up("make a device");
   device->inode = file.st_ino;
   return shim_device.mem_fd;
}

static struct device *
device_of(int fd)
{
   struct stat file;
   if (fstat(fd, &file) || !S_ISREG(file.st_mode))
      return NULL;
   list_for_each_entry(struct device, device, &devices, link) {
      if (device->inode == file.st_ino)
         return device;
   }
   return NULL;
}

void
nc_shim_close(int fd)
{
   struct device *device = device_of(fd);
   shim_device = device->state;
   drm_shim_fd_unregister(fd);
   _mesa_hash_table_destroy(shim_device.fd_map, NULL);
   _mesa_hash_table_u64_destroy(shim_device.offset_map);
   util_vma_heap_finish(&shim_device.mem_heap);
   close(fd);

   list_del(&device->link);
   ralloc_free(device);
   selected = NULL;
}

/* This also takes the calls of a libdrm that is a shared library. */
PUBLIC int
ioctl(int fd, unsigned long request, ...)
{
   va_list rest;
   va_start(rest, request);
   void *arg = va_arg(rest, void *);
   va_end(rest);
   if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
      return (int)syscall(SYS_ioctl, fd, request, arg);

   struct device *device = device_of(fd);
   if (!device) {
      errno = ENODEV;
      return -1;
   }
   /* libdrm_amdgpu asks this of whatever it cannot tell to be a render node. */
   if (request == DRM_IOCTL_GET_CLIENT)
      return 0;
   /* The shim lacks this one, and an error would mean that the buffer is busy. */
   if (device->kernel == NC_SHIM_RADEON && request == DRM_IOCTL_RADEON_GEM_BUSY)
      return 0;

   shim_device = device->state;
   if (device != selected)
      select_chip(device);
   const int result = drm_shim_ioctl(shim_device.mem_fd, request, arg);
   device->state = shim_device;
   if (result >= 0)
      return result;
   errno = -result;
   return -1;
}

/* In one block, which is how libdrm frees it. */
static drmDevicePtr
describe(const struct device *device)
{
   struct {
      drmDevice base;
      char *nodes[DRM_NODE_MAX];
      drmPciBusInfo bus;
      drmPciDeviceInfo pci;
      char path[32];
   } *block = calloc(1, sizeof(*block));
   if (!block)
      nc_give_up("describe a device");

   snprintf(block->path, sizeof(block->path), "/proc/self/fd/%d", device->state.mem_fd);
   block->nodes[DRM_NODE_RENDER] = block->path;
   block->pci.vendor_id = ATI_VENDOR_ID;
   block->base = (drmDevice){.nodes = block->nodes,
                             .available_nodes = 1 << DRM_NODE_RENDER,
                             .bustype = DRM_BUS_PCI,
                             .businfo.pci = &block->bus,
                             .deviceinfo.pci = &block->pci};
   return &block->base;
}

__typeof__(drmGetDevices2) __wrap_drmGetDevices2;
__typeof__(drmGetDevice2) __wrap_drmGetDevice2;

int
__wrap_drmGetDevices2(UNUSED uint32_t flags, drmDevicePtr list[], int room)
{
   if (newest_device() && list && room > 0)
      list[0] = describe(newest_device());
   return newest_device() != NULL;
}

int
__wrap_drmGetDevice2(int fd, UNUSED uint32_t flags, drmDevicePtr *description)
{
   const struct device *device = device_of(fd);
   if (device)
      *description = describe(device);
   return device ? 0 : -ENODEV;
}
