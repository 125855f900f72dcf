// Stands in for the kernel's GPIO character device (version 2) and for a V4L2 webcam, through LD_PRELOAD.
// BOARD names a folder. Each file in its dev/ is a device; a chip's holds its label and its lines' prefix.
// A requested line is the FIFO CHIP.OFFSET, with its level in CHIP.OFFSET.level and its history in .log.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/gpio.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum { LINES = 32, HELD_LINE = 8 };
enum { WIDTH = 320, HEIGHT = 240, FRAME_BYTES = 2 * WIDTH * HEIGHT, BUFFER_BYTES = 1 << 18, DARK_FRAMES = 10 };

static int refuse(int error) {
  errno = error;
  return -1;
}

static const char *format(char *path, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  vsnprintf(path, PATH_MAX, pattern, values);
  va_end(values);
  return path;
}

static int is_chip(const char *path) { return strncmp(path, "/dev/gpiochip", strlen("/dev/gpiochip")) == 0; }

static const char *moved(const char *path, char *buffer) {
  return is_chip(path) || strcmp(path, "/dev") == 0 ? format(buffer, "%s%s", getenv("BOARD"), path) : path;
}

DIR *opendir(const char *path) { return REAL(opendir)(moved(path, (char[PATH_MAX]){0})); }

char *realpath(const char *path, char *resolved) {
  if (!is_chip(path)) return REAL(realpath)(path, resolved);
  if (access(moved(path, (char[PATH_MAX]){0}), F_OK)) return NULL;
  return resolved ? strcpy(resolved, path) : strdup(path);
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return REAL(open64)(moved(path, (char[PATH_MAX]){0}), flags, mode);
}

static void put(const char *line, const char *kind, const char *mode, const char *text) {
  FILE *file = fopen(format((char[PATH_MAX]){0}, "%s.%s", line, kind), mode);
  fputs(text, file);
  fclose(file);
}

static int has(const char *line, const char *kind) {
  return access(format((char[PATH_MAX]){0}, "%s.%s", line, kind), F_OK) == 0;
}

static void drive(const char *line, int high) {
  put(line, "level", "w", high ? "1" : "0");
  put(line, "log", "a", high ? "high " : "low ");
}

static int request_line(const char *chip, struct gpio_v2_line_request *request) {
  const __u64 known = GPIO_V2_LINE_FLAG_INPUT | GPIO_V2_LINE_FLAG_OUTPUT | GPIO_V2_LINE_FLAG_BIAS_PULL_UP |
                      GPIO_V2_LINE_FLAG_EDGE_RISING | GPIO_V2_LINE_FLAG_EDGE_FALLING;
  __u64 flags = request->config.flags;
  if (request->num_lines != 1 || request->offsets[0] >= LINES || flags & ~known) return refuse(EINVAL);
  if (request->offsets[0] == HELD_LINE) return refuse(EBUSY);
  char line[PATH_MAX];
  format(line, "%s/%s.%u", getenv("BOARD"), strrchr(chip, '/') + 1, request->offsets[0]);
  if (has(line, "gone")) return refuse(ENODEV);
  int high = 0;
  for (__u32 index = 0; index < request->config.num_attrs; index++) {
    struct gpio_v2_line_config_attribute *given = &request->config.attrs[index];
    if (given->attr.id == GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES) high = given->attr.values & given->mask & 1;
  }
  put(line, "log", "a", flags & GPIO_V2_LINE_FLAG_OUTPUT ? "output " : "input ");
  if (flags & GPIO_V2_LINE_FLAG_EDGE_RISING) put(line, "log", "a", "rising ");
  if (flags & GPIO_V2_LINE_FLAG_EDGE_FALLING) put(line, "log", "a", "falling ");
  if (flags & GPIO_V2_LINE_FLAG_OUTPUT) drive(line, high);
  else put(line, "level", "w", flags & GPIO_V2_LINE_FLAG_BIAS_PULL_UP ? "1" : "0");
  mkfifo(line, 0600);
  request->fd = open(line, O_RDWR | O_CLOEXEC);
  return 0;
}

static void scan(const char *path, const char *pattern, ...) {
  va_list places;
  va_start(places, pattern);
  FILE *file = fopen(path, "r");
  if (vfscanf(file, pattern, places) < 1) abort();
  fclose(file);
  va_end(places);
}

static int gpio(const char *path, unsigned request, void *argument) {
  char label[16], prefix[16];
  struct gpiochip_info *chip = argument;
  struct gpio_v2_line_info *info = argument;
  struct gpio_v2_line_values *values = argument;
  int high;
  if (has(path, "gone")) return refuse(ENODEV);
  switch (request) {
    case GPIO_GET_CHIPINFO_IOCTL:
      scan(path, "%15s", chip->label);
      strcpy(chip->name, strrchr(path, '/') + 1);
      chip->lines = LINES;
      return 0;
    case GPIO_V2_GET_LINEINFO_IOCTL:
      if (info->offset >= LINES) return refuse(EINVAL);
      scan(path, "%15s %15s", label, prefix);
      sprintf(info->name, "%s%u", prefix, info->offset);
      info->flags = GPIO_V2_LINE_FLAG_INPUT | (info->offset == HELD_LINE ? GPIO_V2_LINE_FLAG_USED : 0);
      strcpy(info->consumer, info->offset == HELD_LINE ? "spi0 CS0" : "");
      return 0;
    case GPIO_V2_GET_LINE_IOCTL:
      return request_line(path, argument);
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
      scan(format((char[PATH_MAX]){0}, "%s.level", path), "%d", &high);
      values->bits = high & values->mask;
      return 0;
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
      if (values->mask != 1) return refuse(EINVAL);
      drive(path, values->bits & 1);
      return 0;
  }
  return refuse(EINVAL);
}

// It has only YUYV. Its picture is black until its exposure settles, and then white on the left.
static int webcam(int fd, unsigned request, void *argument) {
  static unsigned frames;
  static unsigned char frame[FRAME_BYTES];
  struct v4l2_buffer *buffer = argument;
  switch (request) {
    case VIDIOC_QUERYCAP:
      *(struct v4l2_capability *)argument =
          (struct v4l2_capability){.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
      return 0;
    case VIDIOC_ENUMINPUT:
      if (((struct v4l2_input *)argument)->index > 0) return refuse(EINVAL);
      *(struct v4l2_input *)argument = (struct v4l2_input){.type = V4L2_INPUT_TYPE_CAMERA};
      return 0;
    case VIDIOC_TRY_FMT:
    case VIDIOC_S_FMT:
      ((struct v4l2_format *)argument)->fmt.pix = (struct v4l2_pix_format){
          .width = WIDTH, .height = HEIGHT, .pixelformat = V4L2_PIX_FMT_YUYV, .sizeimage = FRAME_BYTES};
      return 0;
    case VIDIOC_REQBUFS:
      return ftruncate(fd, ((struct v4l2_requestbuffers *)argument)->count * BUFFER_BYTES);
    case VIDIOC_QUERYBUF:
      buffer->length = FRAME_BYTES;
      buffer->m.offset = buffer->index * BUFFER_BYTES;
      return 0;
    case VIDIOC_DQBUF:
      for (int at = 0; at < FRAME_BYTES; at++) {
        int is_lit = frames >= DARK_FRAMES && at / 2 % WIDTH < WIDTH / 2;
        frame[at] = at % 2 ? 128 : is_lit ? 235 : 16;
      }
      buffer->index = frames++ % 2;
      buffer->bytesused = FRAME_BYTES;
      return pwrite(fd, frame, FRAME_BYTES, buffer->index * BUFFER_BYTES) < 0 ? -1 : 0;
    case VIDIOC_S_INPUT:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return 0;
  }
  return refuse(EINVAL);
}

int ioctl(int fd, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  char path[PATH_MAX] = {0};
  const char *link = format((char[PATH_MAX]){0}, "/proc/self/fd/%d", fd), *board = getenv("BOARD");
  int is_ours = readlink(link, path, PATH_MAX - 1) > 0 && strncmp(path, board, strlen(board)) == 0;
  if (!is_ours) return REAL(ioctl)(fd, request, argument);
  return strstr(path, "/dev/video") ? webcam(fd, request, argument) : gpio(path, request, argument);
}
