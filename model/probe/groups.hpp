// The groups of probes. Each records or omits every figure that docs/probe.md lists for it.
#pragma once

#include "model/probe/lab.hpp"

namespace troika::probing {

// arithmetic.cpp
void measure_rate(const Lab& lab);
void measure_divergence(const Lab& lab);
void measure_concurrency(const Lab& lab);

// main_memory.cpp
void measure_bandwidth(const Lab& lab);
void measure_stride(const Lab& lab);
void measure_blocks(const Lab& lab);

// on_chip.cpp
void measure_onchip(const Lab& lab);
void measure_banks(const Lab& lab);
void measure_atomics(const Lab& lab);

// latency.cpp
void measure_latency(const Lab& lab);

// host.cpp
void measure_launch(const Lab& lab);
void measure_transfer(const Lab& lab);

// operations.cpp
void measure_operations(const Lab& lab);

}  // namespace troika::probing
