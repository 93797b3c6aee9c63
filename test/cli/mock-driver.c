/*
 * A Vulkan driver that only counts: a stage's "Instruction Count" is the size of its SPIR-V. It has no pipeline libraries.
 * An entry point's name can make it misbehave, and each pipeline adds a line to the file that $MOCK_LOG names.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER uint32_t type; void *next;
struct module_info { HEADER uint32_t flags; size_t size; };
struct stage { HEADER uint32_t flags, bit; uint64_t module; const char *entry; void *constants; };
struct graphics_info { HEADER uint32_t flags, count; const struct stage *stages; };
struct compute_info { HEADER uint32_t flags; struct stage stage; };
struct properties { HEADER uint32_t version, driver, vendor, device, kind; char name[256]; };
struct executable { HEADER uint32_t stages; char name[256], description[256]; uint32_t lanes; };
struct executable_info { HEADER uint64_t pipeline; uint32_t index; };
struct statistic { HEADER char name[256], description[256]; uint32_t format; uint64_t value; };
struct listing { HEADER char name[256], description[256]; uint32_t is_text; size_t size; char *data; };

static struct stage stages[8];
static uint32_t stage_count;

static int succeed(void) { return 0; }
static int no_extensions(void *layer, uint32_t *count) { return *count = 0; }
static int create_instance(void *info, void *allocator, void **made) { *made = stages; return 0; }
static int create_device(void *gpu, void *info, void *allocator, void **made) { *made = stages; return 0; }
static int list_gpus(void *instance, uint32_t *count, void **gpus) { *count = 1; *gpus = stages; return 0; }
static int create_module(void *device, struct module_info *info, void *allocator, uint64_t *made) { *made = info->size; return 0; }

static void describe(void *gpu, struct properties *properties) {
  if (getenv("MOCK_BROKEN")) abort();
  properties->version = 1 << 22 | 3 << 12;
  properties->driver = getenv("MOCK_VERSION") ? atoi(getenv("MOCK_VERSION")) : 1;
  strcpy(properties->name, "Mock GPU");
}

static int list_extensions(void *gpu, void *layer, uint32_t *count, char *names) {
  *count = 1;
  if (names) strcpy(names, "VK_KHR_pipeline_executable_properties");
  return 0;
}

static int compile(const struct stage *given, uint32_t count) {
  FILE *log = getenv("MOCK_LOG") ? fopen(getenv("MOCK_LOG"), "a") : NULL;
  if (log) fprintf(log, "%d\n", getpid()), fclose(log);
  for (stage_count = 0; stage_count < count; stage_count++) {
    const char *entry = (stages[stage_count] = given[stage_count]).entry;
    if (!strcmp(entry, "boom")) fputs("last words\n", stderr), abort();
    if (!strcmp(entry, "nope")) return -13;
    if (!strcmp(entry, "spin")) for (;;) {}
    if (!strcmp(entry, "doze")) for (;;) pause();
    if (!strcmp(entry, "grow")) memset(malloc(300 << 20), 1, 300 << 20), pause();
  }
  return 0;
}

static int create_graphics(void *device, uint64_t cache, uint32_t count, struct graphics_info *info) { return compile(info->stages, info->count); }
static int create_compute(void *device, uint64_t cache, uint32_t count, struct compute_info *info) { return compile(&info->stage, 1); }

static int list_executables(void *device, void *pipeline, uint32_t *count, struct executable *all) {
  *count = stage_count;
  for (uint32_t i = 0; all && i < stage_count; i++) all[i].stages = stages[i].bit, strcpy(all[i].name, "program");
  return 0;
}

static int list_statistics(void *device, struct executable_info *info, uint32_t *count, struct statistic *all) {
  *count = 3;
  if (!all) return 0;
  uint64_t size = stages[info->index].module;
  all[0] = (struct statistic){.name = "Instruction Count", .format = 2, .value = getenv("MOCK_CONTRARY") ? 100000 - size : size};
  all[1] = (struct statistic){.name = "Next stage, size", .format = 2, .value = info->index + 1 < stage_count ? stages[info->index + 1].module : 0};
  all[2] = (struct statistic){.name = "Pipeline Hash", .format = 2, .value = getpid()};
  return 0;
}

static int list_listings(void *device, void *executable, uint32_t *count, struct listing *all) {
  *count = 1;
  if (all && all->data) strcpy(all->data, "nop\nend");
  if (all) strcpy(all->name, "Assembly"), all->is_text = 1, all->size = sizeof "nop\nend";
  return 0;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) { return 0; }

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
  static const struct { const char *name; void *function; } commands[] = {
    {"vkEnumerateInstanceExtensionProperties", no_extensions},
    {"vkCreateInstance", create_instance},
    {"vkEnumeratePhysicalDevices", list_gpus},
    {"vkGetPhysicalDeviceProperties2", describe},
    {"vkEnumerateDeviceExtensionProperties", list_extensions},
    {"vkCreateDevice", create_device},
    {"vkCreateShaderModule", create_module},
    {"vkCreateGraphicsPipelines", create_graphics},
    {"vkCreateComputePipelines", create_compute},
    {"vkGetPipelineExecutablePropertiesKHR", list_executables},
    {"vkGetPipelineExecutableStatisticsKHR", list_statistics},
    {"vkGetPipelineExecutableInternalRepresentationsKHR", list_listings},
  };
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    if (!strcmp(name, commands[i].name)) return commands[i].function;
  return succeed;
}
