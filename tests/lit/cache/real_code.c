// Real code gives the same profile with and without shortcuts: stb compresses and inflates text.
// RUN: %cc -O2 -g -w %s -o %t -lm
// RUN: bash %S/Inputs/both-ways.sh %t
// RUN: bash %S/Inputs/both-ways.sh %t MEMPROF_ANALYSES=cache MEMPROF_I1=1K,2,64 MEMPROF_D1=4K,1,64
// RUN: bash %S/Inputs/both-ways.sh %t MEMPROF_ANALYSES=footprint
// RUN: bash %S/Inputs/both-ways.sh %t MEMPROF_ANALYSES=deps,workingset
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

int main(void) {
  static unsigned char text[60000];
  for (unsigned i = 0; i < sizeof text; i++)
    text[i] = 'a' + i * i / 977 % 13;
  int packed_size = 0, size = 0;
  unsigned char *packed = stbi_zlib_compress(text, sizeof text, &packed_size, 8);
  char *unpacked = stbi_zlib_decode_malloc((char *)packed, packed_size, &size);
  return size != sizeof text || memcmp(text, unpacked, sizeof text) != 0;
}
