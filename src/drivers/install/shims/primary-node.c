/* V3DV opens its device's primary node, and Mesa's shim makes only a render node. This lets the one serve as both. */
#include "system.h"

typedef int search(uint32_t flags, struct drm_device *found[], int capacity);

int drmGetDevices2(uint32_t flags, struct drm_device *found[], int capacity) {
  search *real = dlsym(RTLD_NEXT, "drmGetDevices2");
  int count = real(flags, found, capacity);
  if (found == NULL) return count;
  for (int index = 0; index < count && index < capacity; index++) {
    const char **paths = found[index]->nodes;
    paths[NODE_PRIMARY] = paths[NODE_RENDER];
  }
  return count;
}
