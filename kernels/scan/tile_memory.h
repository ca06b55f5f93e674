// Moves a GPU's tile between the arrays and shared memory, for CUDA and OpenCL.
//
// A tile's slots are numbered by the bit fields of ScanTileShape, so neighbouring slots are neighbours in the
// arrays as far as can be. Threads take them in turn, in packets of 16 bytes where alignment allows, and each
// has eight loads in flight. Slots beyond the arrays' edges hold 0, and only follow those that matter.
//
// The includer gives Word, is_integer and THREAD_BITS.

enum {
  threads = 1 << THREAD_BITS,
  run_bits = sizeof(Word) == 4 ? 5 : 4,
  run_length = 1 << run_bits,
  packet_width = scan_packet_bytes / sizeof(Word),
  batch = 8,
  padded_slots = threads * (run_length + 1),
};

struct Tile {
  struct ScanTileShape shape;
  int64_t slab, chunk, column;    // Where it starts.
  int64_t first;                  // The index of that element.
  int64_t slab_step, position_step;
  int slabs, positions, columns;  // How many the arrays have from there on, or more than a tile holds.
  bool has_packets;
};

INLINE int at_most_a_tile(int64_t count) {
  return count < threads * run_length ? (int)count : threads * run_length;
}

/// The job's shape and inner extent come apart from it, so that constants may stand for them.
INLINE struct Tile tile_at(const struct ScanTileJob* job, struct ScanTileShape shape, int64_t inner,
                           uint32_t down, uint32_t across) {
  const uint32_t chunks = (uint32_t)job->scan.chunks;
  struct Tile tile;
  tile.shape = shape;
  tile.slab = (int64_t)(down / chunks) << shape.slab_bits;
  tile.chunk = down % chunks;
  tile.column = (int64_t)across << (shape.strip_bits + shape.column_bits);
  tile.slab_step = job->scan.length * inner;
  tile.position_step = inner;
  const int64_t position = tile.chunk << shape.position_bits;
  tile.first = tile.slab * tile.slab_step + position * inner + tile.column;
  tile.slabs = at_most_a_tile(job->scan.outer - tile.slab);
  tile.positions = at_most_a_tile(job->scan.length - position);
  tile.columns = at_most_a_tile(inner - tile.column);
  tile.has_packets = job->has_packets && (inner > 1 || tile.positions % packet_width == 0);
  return tile;
}

/// Whether the arrays have an element for `slot`, and how far that lies from the tile's first.
INLINE bool locate(const struct Tile* tile, int slot, int64_t* distance) {
  const struct ScanTileShape shape = tile->shape;
  const int row = slot >> shape.column_bits;
  const int position = row & ((1 << shape.position_bits) - 1);
  const int line = row >> shape.position_bits;
  const int strip = line & ((1 << shape.strip_bits) - 1);
  const int column = (strip << shape.column_bits) + (slot & ((1 << shape.column_bits) - 1));
  const int slab = line >> shape.strip_bits;
  *distance = slab * tile->slab_step + position * tile->position_step + column;
  return slab < tile->slabs && position < tile->positions && column < tile->columns;
}

/// One spare word after each cache line keeps a warp's threads in different banks, whatever the tile's shape.
INLINE int padded(int slot) { return slot + (slot >> run_bits); }

INLINE uint4 load_bits(GLOBAL const char* place, int bytes) {
  uint4 bits = {0, 0, 0, 0};
  if (bytes == 1) bits.x = *(GLOBAL const uint8_t*)place;
  if (bytes == 2) bits.x = *(GLOBAL const uint16_t*)place;
  if (bytes == 4) bits.x = *(GLOBAL const uint32_t*)place;
  if (bytes == 8) {
    const uint2 pair = *(GLOBAL const uint2*)place;
    bits.x = pair.x;
    bits.y = pair.y;
  }
  if (bytes == 16) bits = *(GLOBAL const uint4*)place;
  return bits;
}

INLINE Word element_of(uint4 bits, int bytes, int index) {
  if (bytes == 8) return (Word)(index == 0 ? (uint64_t)bits.y << 32 | bits.x : (uint64_t)bits.w << 32 | bits.z);
  if (bytes == 4) return index == 0 ? bits.x : index == 1 ? bits.y : index == 2 ? bits.z : bits.w;
  return bits.x >> (8 * bytes * index) & ((1U << 8 * bytes) - 1);
}

/// Loads `width` elements of `bytes` each at a time. Both are constants.
INLINE void load_as(const struct ScanJob* job, const struct Tile* tile, int thread, GLOBAL const char* input,
                    LOCAL Word* slots, int bytes, int width) {
  const Word sign = bytes < (int)sizeof(Word) ? (Word)job->sign_bit : 0;
  input += (job->input_offset + tile->first) * bytes;
#pragma unroll 1
  for (int done = 0; done < run_length; done += batch * width) {
    const int first = done * threads + thread * width;
    uint4 bits[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      int64_t distance;
      const bool is_inside = locate(tile, first + i * threads * width, &distance);
      bits[i] = load_bits(input + distance * bytes, is_inside ? bytes * width : 0);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      LOCAL Word* packet = slots + padded(first) + padded(i * threads * width);
#pragma unroll
      for (int j = 0; j < packet_width; ++j) {
        if (j < width) packet[j] = (element_of(bits[i], bytes, j) ^ sign) - sign;
      }
    }
  }
}

INLINE void load_tile(const struct ScanJob* job, const struct Tile* tile, int thread, GLOBAL const char* input,
                      LOCAL Word* slots) {
  const int bytes = is_integer ? job->input_bytes : (int)sizeof(Word);
  const bool widens = is_integer && sizeof(Word) == 8;
  if (tile->has_packets) {
    if (widens && bytes == 1) load_as(job, tile, thread, input, slots, 1, packet_width);
    else if (widens && bytes == 2) load_as(job, tile, thread, input, slots, 2, packet_width);
    else if (widens && bytes == 4) load_as(job, tile, thread, input, slots, 4, packet_width);
    else load_as(job, tile, thread, input, slots, sizeof(Word), packet_width);
  } else {
    if (bytes == 1) load_as(job, tile, thread, input, slots, 1, 1);
    else if (bytes == 2) load_as(job, tile, thread, input, slots, 2, 1);
    else if (widens && bytes == 4) load_as(job, tile, thread, input, slots, 4, 1);
    else load_as(job, tile, thread, input, slots, sizeof(Word), 1);
  }
  BARRIER();
}

INLINE uint4 packet_of(LOCAL const Word* words) {
  uint32_t parts[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    parts[i] = (uint32_t)(sizeof(Word) == 4 ? words[i] : (uint64_t)words[i / 2] >> (i % 2 * 32));
  }
  const uint4 packet = {parts[0], parts[1], parts[2], parts[3]};
  return packet;
}

INLINE void store_tile(const struct ScanJob* job, const struct Tile* tile, int thread, LOCAL const Word* slots,
                       GLOBAL char* output) {
  const int bytes = is_integer && sizeof(Word) == 4 ? job->output_bytes : (int)sizeof(Word);
  output += (job->output_offset + tile->first) * bytes;
  int64_t distance;
  BARRIER();
  if (tile->has_packets) {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int slot = (i * threads + thread) * packet_width;
      if (!locate(tile, slot, &distance)) continue;
      *(GLOBAL uint4*)((GLOBAL Word*)output + distance) = packet_of(slots + padded(slot));
    }
  } else {
#pragma unroll 4
    for (int i = 0; i < run_length; ++i) {
      const int slot = i * threads + thread;
      if (!locate(tile, slot, &distance)) continue;
      const Word sum = slots[padded(slot)];
      if (bytes == 1) ((GLOBAL uint8_t*)output)[distance] = (uint8_t)sum;
      else if (bytes == 2) ((GLOBAL uint16_t*)output)[distance] = (uint16_t)sum;
      else ((GLOBAL Word*)output)[distance] = sum;
    }
  }
}
