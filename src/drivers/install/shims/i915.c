/*
 * Plays the kernel's i915 for Mesa's ANV, as far as opening a Skylake GT2 and compiling for it goes. It is preloaded,
 * and takes the place of ioctl and of libdrm's search for devices. Numbers and layouts are those of drm.h and i915_drm.h.
 */
#include "system.h"

#define INTEL 0x8086
#define SKYLAKE_GT2 0x1912
/* Anyone may open and map it, and a mapping of it is memory, which is all that a buffer has to be here. */
#define NODE "/dev/zero"

/* libdrm */

static const char *nodes[NODE_KINDS] = {NODE, NODE, NODE};
static struct pci_bus bus;
static struct pci_chip chip = {.vendor = INTEL, .device = SKYLAKE_GT2};
static struct drm_device skylake = {.nodes = nodes, .node_mask = 1 << NODE_RENDER, .bus = &bus, .chip = &chip};

int drmGetDevices2(uint32_t flags, struct drm_device *found[], int capacity) {
  if (found != NULL && capacity > 0) found[0] = &skylake;
  return 1;
}

int drmGetDevice2(int fd, uint32_t flags, struct drm_device **found) {
  *found = &skylake;
  return 0;
}

void drmFreeDevices(struct drm_device *found[], int count) {}
void drmFreeDevice(struct drm_device **found) {}

/* The kernel */

enum command {
  DRM_VERSION = 0x00,
  DRM_GET_CAP = 0x0c,
  DRM_PRIME_HANDLE_TO_FD = 0x2d,
  DRM_SYNCOBJ_CREATE = 0xbf,
  DRM_SYNCOBJ_HANDLE_TO_FD = 0xc1,
  I915_GETPARAM = 0x46,
  I915_GEM_CREATE = 0x5b,
  I915_GEM_CONTEXT_CREATE = 0x6d,
  I915_GEM_USERPTR = 0x73,
  I915_GEM_CONTEXT_GETPARAM = 0x74,
  I915_QUERY = 0x79,
  I915_GEM_CREATE_EXT = 0x7c,
};

struct text { size_t length; char *characters; };
struct query_item { uint64_t id; int length; uint32_t flags; void *data; };

/* What the commands point to, each as far as its answer. */
union argument {
  struct { int major, minor, patch; struct text name, date, description; } version;
  struct { uint64_t name, value; } capability;
  struct { uint32_t handle, flags; int fd; } export;
  struct { uint32_t handle; } object;
  struct { uint64_t size; uint32_t handle; } buffer;
  struct { uint64_t address, size; uint32_t flags, handle; } user_buffer;
  struct { int name; int *value; } parameter;
  struct { uint32_t context, size; uint64_t name, value; } context_parameter;
  struct { uint32_t count, flags; struct query_item *items; } query;
};

static uint32_t new_handle(void) {
  static uint32_t last;
  return ++last;
}

/* The caller asks twice: for the length, and then for the text. */
static void give_text(struct text *text, const char *content) {
  size_t length = strlen(content);
  if (text->characters != NULL) memcpy(text->characters, content, length < text->length ? length : text->length);
  text->length = length;
}

static int parameter(int name) {
  enum { CHIPSET_ID = 4, MMAP_GTT_VERSION = 40 };
  if (name == CHIPSET_ID) return SKYLAKE_GT2;
  if (name == MMAP_GTT_VERSION) return 4;
  /* The rest ask whether the kernel can do something. */
  return 1;
}

static uint64_t context_parameter(uint64_t name) {
  enum { GTT_SIZE = 3 };
  return name == GTT_SIZE ? 1ul << 48 : 0;
}

/* One slice of three subslices, each with eight execution units. */
static const struct {
  uint16_t flags, slices, subslices, units, subslice_offset, subslice_stride, unit_offset, unit_stride;
  uint8_t slice_mask, subslice_mask, unit_masks[3];
} topology = {0, 1, 3, 8, 1, 1, 2, 1, 0x1, 0x7, {0xff, 0xff, 0xff}};

/* An engine that is all zeros is the first one for rendering. */
static const struct { uint32_t count, reserved[3]; uint64_t engine[7]; } engines = {.count = 1};

static void give_item(struct query_item *item, const void *content, int length) {
  if (item->length >= length) memcpy(item->data, content, length);
  item->length = length;
}

static void query(struct query_item *items, uint32_t count) {
  enum { TOPOLOGY_INFO = 1, ENGINE_INFO = 2 };
  for (struct query_item *item = items; item < items + count; item++) {
    if (item->id == TOPOLOGY_INFO) give_item(item, &topology, sizeof topology);
    else if (item->id == ENGINE_INFO) give_item(item, &engines, sizeof engines);
    else item->length = -EINVAL;
  }
}

/* A command of DRM's that is not listed succeeds, and does nothing. */
int ioctl(int fd, unsigned long request, union argument *argument) {
  uint8_t family = request >> 8, command = request;
  if (family != 'd') {
    int (*real)(int, unsigned long, void *) = dlsym(RTLD_NEXT, "ioctl");
    return real(fd, request, argument);
  }
  switch (command) {
    case DRM_VERSION:
      give_text(&argument->version.name, "i915");
      give_text(&argument->version.date, "0");
      give_text(&argument->version.description, "Burnish's stand-in");
      break;
    case DRM_GET_CAP:
      argument->capability.value = 1;
      break;
    case DRM_PRIME_HANDLE_TO_FD:
    case DRM_SYNCOBJ_HANDLE_TO_FD:
      argument->export.fd = dup(fd);
      break;
    case DRM_SYNCOBJ_CREATE:
    case I915_GEM_CONTEXT_CREATE:
      argument->object.handle = new_handle();
      break;
    case I915_GEM_CREATE:
    case I915_GEM_CREATE_EXT:
      argument->buffer.handle = new_handle();
      break;
    case I915_GEM_USERPTR:
      argument->user_buffer.handle = new_handle();
      break;
    case I915_GETPARAM:
      *argument->parameter.value = parameter(argument->parameter.name);
      break;
    case I915_GEM_CONTEXT_GETPARAM:
      argument->context_parameter.value = context_parameter(argument->context_parameter.name);
      break;
    case I915_QUERY:
      query(argument->query.items, argument->query.count);
      break;
  }
  return 0;
}
