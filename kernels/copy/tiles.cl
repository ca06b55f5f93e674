// A work-item is a worker of tiles.h, or several where the grid was capped.
__kernel void copy_tiles(struct CopyTiles job, __global const uchar* restrict source,
                         __global uchar* restrict target) {
  for (long worker = get_global_id(0); worker < job.workers; worker += get_global_size(0)) {
    copy_share(job, worker, source, target);
  }
}
