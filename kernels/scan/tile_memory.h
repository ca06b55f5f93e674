// Moves a GPU's tile between the arrays and shared memory, for CUDA and OpenCL.
//
// A tile's slots are numbered by the bit fields of ScanTileShape, so neighbouring slots are neighbours in the
// arrays as far as can be. Threads take them in turn, in packets of 16 bytes where alignment allows, and each
// has eight loads in flight. Slots beyond the arrays' edges hold 0, and only follow those that matter.
//
// The includer gives Word, is_integer, THREAD_BITS and LOOKS_BACK.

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
  int64_t slab, chunk, column;  // Where it starts.
  int64_t first;                // The index of that element.
  int64_t slab_step, position_step;
  int position_mask, column_mask;             // The bits of a slot that give these.
  int last_slot, last_position, last_column;  // The arrays' edges, in those bits.
  bool has_packets;
};

/// The last of `count` indices that `bits` can tell.
INLINE int last_of(int64_t count, int bits) { return (count < 1 << bits ? (int)count : 1 << bits) - 1; }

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

  const int line_shift = shape.position_bits + shape.column_bits;
  const int slab_shift = line_shift + shape.strip_bits;
  const int in_strip = (1 << shape.column_bits) - 1;
  const int last_position = last_of(job->scan.length - position, shape.position_bits);
  const int last_column = last_of(inner - tile.column, shape.strip_bits + shape.column_bits);
  tile.position_mask = (1 << line_shift) - 1 - in_strip;
  tile.column_mask = (1 << slab_shift) - 1 - tile.position_mask;
  tile.last_slot = ((last_of(job->scan.outer - tile.slab, shape.slab_bits) + 1) << slab_shift) - 1;
  tile.last_position = last_position << shape.column_bits;
  tile.last_column = (last_column & ~in_strip) << shape.position_bits | (last_column & in_strip);
  tile.has_packets = job->has_packets && (inner > 1 || (last_position + 1) % packet_width == 0);
  return tile;
}

INLINE bool is_inside(const struct Tile* tile, int slot) {
  return (slot <= tile->last_slot) & ((slot & tile->position_mask) <= tile->last_position) &
         ((slot & tile->column_mask) <= tile->last_column);
}

/// How far a slot's element lies from the tile's first. The distances of slots that share no bit add up.
INLINE int64_t distance_of(const struct Tile* tile, int slot) {
  const struct ScanTileShape shape = tile->shape;
  const int row = slot >> shape.column_bits;
  const int position = row & ((1 << shape.position_bits) - 1);
  const int line = row >> shape.position_bits;
  const int strip = line & ((1 << shape.strip_bits) - 1);
  const int column = (strip << shape.column_bits) + (slot & ((1 << shape.column_bits) - 1));
  return (line >> shape.strip_bits) * tile->slab_step + position * tile->position_step + column;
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
  if (bytes == 8)
    return (Word)(index == 0 ? (uint64_t)bits.y << 32 | bits.x : (uint64_t)bits.w << 32 | bits.z);
  if (bytes == 4) return index == 0 ? bits.x : index == 1 ? bits.y : index == 2 ? bits.z : bits.w;
  return bits.x >> (8 * bytes * index) & ((1U << 8 * bytes) - 1);
}

/// Loads `width` elements of `bytes` each at a time. Both are constants.
INLINE void load_as(const struct ScanJob* job, const struct Tile* tile, int thread, GLOBAL const char* input,
                    SHARED Word* slots, int bytes, int width) {
  const Word sign = bytes < (int)sizeof(Word) ? (Word)job->sign_bit : 0;
  input += (job->input_offset + tile->first) * bytes;
#pragma unroll 1
  for (int done = 0; done < run_length; done += batch * width) {
    const int first = done * threads + thread * width;
    GLOBAL const char* start = input + distance_of(tile, first) * bytes;
    uint4 bits[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int further = i * threads * width;
      bits[i] = load_bits(start + distance_of(tile, further) * bytes,
                          is_inside(tile, first + further) ? bytes * width : 0);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      SHARED Word* packet = slots + padded(first) + padded(i * threads * width);
#pragma unroll
      for (int j = 0; j < packet_width; ++j) {
        if (j < width) packet[j] = (element_of(bits[i], bytes, j) ^ sign) - sign;
      }
    }
  }
}

INLINE void load_tile(const struct ScanJob* job, const struct Tile* tile, int thread,
                      GLOBAL const char* input, SHARED Word* slots) {
  const int bytes = is_integer ? job->input_bytes : (int)sizeof(Word);
  const bool widens = is_integer && sizeof(Word) == 8;
  if (tile->has_packets) {
    if (widens && bytes == 1)
      load_as(job, tile, thread, input, slots, 1, packet_width);
    else if (widens && bytes == 2)
      load_as(job, tile, thread, input, slots, 2, packet_width);
    else if (widens && bytes == 4)
      load_as(job, tile, thread, input, slots, 4, packet_width);
    else
      load_as(job, tile, thread, input, slots, sizeof(Word), packet_width);
  } else {
    if (bytes == 1)
      load_as(job, tile, thread, input, slots, 1, 1);
    else if (bytes == 2)
      load_as(job, tile, thread, input, slots, 2, 1);
    else if (widens && bytes == 4)
      load_as(job, tile, thread, input, slots, 4, 1);
    else
      load_as(job, tile, thread, input, slots, sizeof(Word), 1);
  }
  SYNC_BLOCK();
}

INLINE uint4 packet_of(SHARED const Word* words) {
  uint32_t parts[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    parts[i] = (uint32_t)(sizeof(Word) == 4 ? words[i] : (uint64_t)words[i / 2] >> (i % 2 * 32));
  }
  const uint4 packet = {parts[0], parts[1], parts[2], parts[3]};
  return packet;
}

INLINE void store_packet(uint4 packet, GLOBAL char* place) {
#if LOOKS_BACK
  // Sums are the first to leave the cache, so that what look_back.h fetches ahead stays.
  __asm__ volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                   :
                   : "l"(place), "r"(packet.x), "r"(packet.y), "r"(packet.z), "r"(packet.w));
#else
  *(GLOBAL uint4*)place = packet;
#endif
}

/// Stores `width` elements of `bytes` each at a time. Both are constants.
INLINE void store_as(const struct ScanJob* job, const struct Tile* tile, int thread, SHARED const Word* slots,
                     GLOBAL char* output, int bytes, int width) {
  output += (job->output_offset + tile->first) * bytes;
#pragma unroll 1
  for (int done = 0; done < run_length; done += batch * width) {
    const int first = done * threads + thread * width;
    GLOBAL char* start = output + distance_of(tile, first) * bytes;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int further = i * threads * width;
      if (!is_inside(tile, first + further)) continue;
      SHARED const Word* sums = slots + padded(first) + padded(further);
      GLOBAL char* place = start + distance_of(tile, further) * bytes;
      if (width > 1)
        store_packet(packet_of(sums), place);
      else if (bytes == 1)
        *(GLOBAL uint8_t*)place = (uint8_t)*sums;
      else if (bytes == 2)
        *(GLOBAL uint16_t*)place = (uint16_t)*sums;
      else
        *(GLOBAL Word*)place = *sums;
    }
  }
}

INLINE void store_tile(const struct ScanJob* job, const struct Tile* tile, int thread,
                       SHARED const Word* slots, GLOBAL char* output) {
  const int bytes = is_integer && sizeof(Word) == 4 ? job->output_bytes : (int)sizeof(Word);
  SYNC_BLOCK();
  if (tile->has_packets)
    store_as(job, tile, thread, slots, output, sizeof(Word), packet_width);
  else if (bytes == 1)
    store_as(job, tile, thread, slots, output, 1, 1);
  else if (bytes == 2)
    store_as(job, tile, thread, slots, output, 2, 1);
  else
    store_as(job, tile, thread, slots, output, sizeof(Word), 1);
}
