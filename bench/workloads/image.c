// PNG and JPEG round trips with stb (Debian: libstb-dev): byte accesses, tables and hash chains.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { SIDE = 768 };
static unsigned char pixels[SIDE * SIDE * 3], encoded[SIDE * SIDE * 6];
static int encoded_size;

static void append(void *unused, void *bytes, int size) {
  (void)unused;
  memcpy(encoded + encoded_size, bytes, size);
  encoded_size += size;
}

static long decode(void) {
  int width, height, channels;
  unsigned char *image =
      stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, 3);
  long total = encoded_size + image[SIDE * SIDE];
  stbi_image_free(image);
  encoded_size = 0;
  return total;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  long total = 0;
  for (unsigned i = 0; i < sizeof pixels; i++)
    pixels[i] = (unsigned char)(i / 3 % SIDE * (i / 3 / SIDE) / 97 + (i * 2654435761u >> 30));
  for (int r = 0; r < rounds; r++) {
    stbi_write_png_to_func(append, NULL, SIDE, SIDE, 3, pixels, SIDE * 3);
    total += decode();
    stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, 3, pixels, 90);
    total += decode();
  }
  printf("%ld\n", total);
  return 0;
}
