/*
 * What the shims need of the C library and of libdrm on 64-bit Linux. They are built by a compiler that
 * comes with the drivers, on machines that may have no headers.
 */
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t, size_t;

#define NULL ((void *)0)
#define RTLD_NEXT ((void *)-1)
#define EINVAL 22

void *dlsym(void *library, const char *name);
void *memcpy(void *to, const void *from, size_t length);
size_t strlen(const char *text);
int dup(int fd);

enum { NODE_PRIMARY, NODE_CONTROL, NODE_RENDER, NODE_KINDS };
struct pci_bus { uint16_t domain; uint8_t bus, device, function; };
struct pci_chip { uint16_t vendor, device, subvendor, subdevice; uint8_t revision; };
struct drm_device { const char **nodes; int node_mask, bus_type; struct pci_bus *bus; struct pci_chip *chip; };
